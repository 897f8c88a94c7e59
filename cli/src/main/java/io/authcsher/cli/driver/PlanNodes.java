package io.authcsher.cli.driver;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.InheritAnalysisRules;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Finds every operator and expression of a plan. It goes through all fields of each, since Spark
 * does not count all of a parsed plan's parts among a node's children.
 */
final class PlanNodes {
  private final int mostNesting;
  private final List<Object> nodes = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  private PlanNodes(int mostNesting) {
    this.mostNesting = mostNesting;
  }

  /** Returns each node once, and before those below it. */
  static List<Object> of(Object plan, int mostNesting) {
    PlanNodes finder = new PlanNodes(mostNesting);
    finder.visit(plan, 0);
    return finder.nodes;
  }

  private void visit(@Nullable Object value, int nesting) {
    if (value instanceof TreeNode<?> && value instanceof Product node) {
      if (nesting > mostNesting) {
        throw new InvalidInputException(
            "The query has more than %s operators inside one another. Split it, or use IN for a long list."
                .formatted(mostNesting));
      }
      if (seen.add(node)) {
        nodes.add(node);
        visitParts(node, nesting + 1);
      }
    } else if (value instanceof DataType) {
      return;
    } else if (value instanceof scala.collection.Iterable<?> items) {
      for (scala.collection.Iterator<?> all = items.iterator(); all.hasNext(); ) {
        visit(all.next(), nesting);
      }
    } else if (value instanceof Product holder) {
      visitParts(holder, nesting);
    }
  }

  private void visitParts(Product node, int nesting) {
    if (node instanceof InheritAnalysisRules) {
      // Only the replacement is evaluated. The node's other fields just keep the spelling.
      visit(Trees.call(node, "replacement"), nesting);
    } else if (!(node instanceof Literal)) {
      for (int at = 0; at < node.productArity(); at++) {
        visit(node.productElement(at), nesting);
      }
    }
  }
}
