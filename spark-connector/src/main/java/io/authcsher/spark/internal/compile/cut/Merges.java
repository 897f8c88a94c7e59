package io.authcsher.spark.internal.compile.cut;

import static io.authcsher.spark.internal.catalyst.Nodes.aggregate;
import static io.authcsher.spark.internal.catalyst.Nodes.aliasAs;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/** Gives sums and counts from those of finer groups. */
final class Merges {
  // With more digits, a sum of 10^10 values could outgrow Spark's decimals.
  private static final int DIGITS_THAT_ALWAYS_FIT = 28;

  private Merges() {}

  /** Outside ANSI mode a decimal sum that overflows is NULL, which a sum of sums would skip. */
  static boolean allows(Alias named) {
    AggregateExpression call = (AggregateExpression) named.child();
    return !call.isDistinct()
        && (call.aggregateFunction() instanceof Count
            || (call.aggregateFunction() instanceof Sum sum
                && sum.equals(new Sum(sum.child()))
                && (SQLConf.get().ansiEnabled()
                    || !(sum.child().dataType() instanceof DecimalType type
                        && type.precision() > DIGITS_THAT_ALWAYS_FIT))));
  }

  /** Returns the keys and the calls, from rows that have a partial result for each call. */
  static Aggregate of(
      List<Attribute> keys, List<Alias> calls, List<Attribute> partials, LogicalPlan rows) {
    List<Expression> outputs = new ArrayList<>(keys);
    for (int at = 0; at < calls.size(); at++) {
      outputs.add(merged(calls.get(at), partials.get(at)));
    }
    return aggregate(keys, outputs, rows);
  }

  private static Expression merged(Alias call, Attribute partial) {
    Expression total = new Sum(partial).toAggregateExpression();
    return aliasAs(
        ((AggregateExpression) call.child()).aggregateFunction() instanceof Count
            ? CaseClasses.make(
                Coalesce.class, Trees.seqOf(List.of(total, new Literal(0L, DataTypes.LongType))))
            : new Cast(total, call.dataType(), Option.empty()),
        call.toAttribute());
  }
}
