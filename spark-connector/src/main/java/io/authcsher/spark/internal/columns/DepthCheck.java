package io.authcsher.spark.internal.columns;

import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;

/**
 * Finds, before a job starts, that it multiplies more often than its read allows. It counts only
 * what is certain: the levels that NULLs and plain operands take show when a task runs.
 */
public final class DepthCheck {
  private static final String READ_DEPTH = "authcsher.depth";

  private record Use(int available, int used) {
    int spare() {
      return available - used;
    }
  }

  private final Map<ExprId, Expression> aliases = new HashMap<>();
  private final Map<ExprId, Optional<Use>> known = new HashMap<>();
  private int needed = -1;

  private DepthCheck() {}

  /**
   * Returns the metadata that notes, on a scan's protected column, the depth that it is read at.
   */
  public static Metadata readAt(int depth) {
    return new MetadataBuilder().putLong(READ_DEPTH, depth).build();
  }

  /** Returns the least depth that the job needs, if a read gives it less. */
  public static OptionalInt shortfall(Dataset<Row> job) {
    DepthCheck check = new DepthCheck();
    job.queryExecution()
        .analyzed()
        .transformAllExpressions(
            Trees.rule(
                expression -> {
                  if (expression instanceof Alias alias) {
                    check.aliases.put(alias.exprId(), alias.child());
                  }
                  return expression;
                }));
    check.aliases.values().forEach(check::useOf);
    return check.needed < 0 ? OptionalInt.empty() : OptionalInt.of(check.needed);
  }

  private Optional<Use> useOf(Expression expression) {
    if (expression instanceof AttributeReference attribute) {
      return useOf(attribute);
    }
    List<Use> operands =
        Trees.childrenOf(expression).stream().map(this::useOf).flatMap(Optional::stream).toList();
    Optional<Use> tightest = operands.stream().min(Comparator.comparingInt(Use::spare));
    FunctionLabel label = FunctionLabel.of(expression).orElse(null);
    if (tightest.isEmpty()
        || label == null
        || (label.function().equals("he_mul") && operands.size() < 2)) {
      return tightest;
    }
    if (label.function().equals("he_refresh")) {
      return Optional.empty();
    }
    // A tree's deepest input may enter near its root, so for a score only its own depth is certain.
    boolean uneven = label.function().equals("he_score");
    Use use =
        new Use(tightest.get().available(), (uneven ? 0 : tightest.get().used()) + label.depth());
    needed = use.spare() < 0 ? Math.max(needed, use.used()) : needed;
    return Optional.of(use);
  }

  private Optional<Use> useOf(AttributeReference attribute) {
    Optional<Use> use = known.get(attribute.exprId());
    if (use == null) {
      Expression source = aliases.get(attribute.exprId());
      known.put(attribute.exprId(), Optional.empty()); // An alias can keep its source's id.
      use =
          attribute.metadata().contains(READ_DEPTH)
              ? Optional.of(new Use((int) attribute.metadata().getLong(READ_DEPTH), 0))
              : source == null ? Optional.empty() : useOf(source);
      known.put(attribute.exprId(), use);
    }
    return use;
  }
}
