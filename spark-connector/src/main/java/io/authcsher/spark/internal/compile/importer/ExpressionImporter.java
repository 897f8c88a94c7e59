package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Expression.Opaque;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryPositive;
import org.apache.spark.sql.types.NumericType;

/**
 * Reads Catalyst's expressions. It takes apart those that may depend on a protected value, and
 * leaves the others opaque, so that Spark evaluates them just as they were written.
 */
public final class ExpressionImporter {
  private final Builtins builtins;
  private final Map<ExprId, Integer> ids = new HashMap<>();
  private final List<Attribute> attributes = new ArrayList<>();
  private final Set<ExprId> tracked = new HashSet<>();

  ExpressionImporter(Builtins builtins) {
    this.builtins = builtins;
  }

  Column column(Attribute attribute) {
    int id =
        ids.computeIfAbsent(
            attribute.exprId(),
            absent -> {
              attributes.add(attribute);
              return attributes.size() - 1;
            });
    return new Column(id, attribute.name(), typeOf(attribute), attribute.nullable());
  }

  Attribute attribute(Column column) {
    return attributes.get(column.id()).withNullability(column.nullable());
  }

  /** Notes that a column may depend on a protected value. */
  Column track(Attribute attribute) {
    tracked.add(attribute.exprId());
    return column(attribute);
  }

  /** Returns the column that an expression defines, and tracks it if the expression needs that. */
  Column define(Attribute attribute, Expression definition) {
    return isTracked(definition) ? track(attribute) : column(attribute);
  }

  io.authcsher.query.plan.Expression read(Expression expression) {
    if (!expression.deterministic() || Trees.walk(expression).anyMatch(Nodes::drawsRandomIv)) {
      throw Refusal.of(
          expression.sql(),
          "it is not deterministic, and clear columns are read more than once",
          "Store it in a lookup table, and join that.");
    }
    return convert(isTracked(expression) ? Trees.spelledOut(expression) : expression);
  }

  private io.authcsher.query.plan.Expression convert(Expression node) {
    if (node instanceof Attribute attribute) {
      return column(attribute);
    }
    if (node instanceof Alias || node instanceof UnaryPositive) {
      return convert(Trees.childrenOf(node).get(0));
    }
    Optional<Literal> constant = Constants.tryToEvaluate(node);
    if (constant.isPresent()) {
      return constant.get();
    }
    // A cast of a clear number stays visible, so that an integer weight can stay an integer.
    boolean numericCast = node instanceof Cast && node.dataType() instanceof NumericType;
    Optional<Builtins.Match> match =
        numericCast || isTracked(node) ? builtins.recognise(node) : Optional.empty();
    if (match.isEmpty()) {
      return opaque(node);
    }
    List<io.authcsher.query.plan.Expression> operands = new ArrayList<>();
    for (Expression child : Trees.childrenOf(node)) {
      operands.add(convert(child));
    }
    return new Call(match.get().function(), operands, typeOf(node), match.get().ansi());
  }

  private Opaque opaque(Expression node) {
    Set<ExprId> outer =
        Trees.walk(node)
            .filter(SubqueryExpression.class::isInstance)
            .flatMap(Trees::walk)
            .filter(Attribute.class::isInstance)
            .map(attribute -> ((Attribute) attribute).exprId())
            .collect(Collectors.toSet());
    if (outer.stream().anyMatch(tracked::contains)) {
      throw Template.unreachableOuterColumn();
    }
    List<io.authcsher.query.plan.Expression> operands = new ArrayList<>();
    Map<Integer, ExprId> correlated = new HashMap<>();
    Expression body =
        node.transformDown(
            Trees.rule(
                part -> {
                  if (!isOperand(part)) {
                    return part;
                  }
                  if (part instanceof Attribute column && outer.contains(column.exprId())) {
                    correlated.put(operands.size(), column.exprId());
                  }
                  operands.add(convert(part));
                  return new BoundReference(operands.size() - 1, part.dataType(), true);
                }));
    return new Opaque(new Template(body, correlated), operands, typeOf(node), node.nullable());
  }

  private boolean isOperand(Expression part) {
    return part instanceof Attribute
        || (isTracked(part)
            && Trees.walk(part).noneMatch(NamedLambdaVariable.class::isInstance)
            && builtins.recognise(part).isPresent());
  }

  private boolean isTracked(Expression expression) {
    return expression.references().iterator().exists(used -> tracked.contains(used.exprId()));
  }

  public static Type typeOf(Expression expression) {
    return CatalystTypes.fromSpark(expression.dataType());
  }
}
