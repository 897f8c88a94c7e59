package io.authcsher.spark.internal.columns;

import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Makes repartition(n) of ciphertexts repeatable. Spark deals rows out in the order of their bytes,
 * which differ in every attempt, so a retry would drop some blocks and repeat others. This rule
 * hashes what stays the same instead: a row's clear values, and the records of its blocks. It
 * leaves every plan without ciphertexts as it is.
 */
public final class StableRepartition extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return Plans.nodesOf(plan).anyMatch(StableRepartition::dealsCiphertexts)
        ? Plans.rewrite(plan, node -> dealsCiphertexts(node) ? byHash(node) : node)
        : plan;
  }

  private static boolean dealsCiphertexts(LogicalPlan node) {
    boolean dealsInTurn =
        node instanceof Repartition repartition
            ? repartition.shuffle()
            : (node instanceof RepartitionByExpression || node instanceof RebalancePartitions)
                && Trees.parts(node, "partitionExpressions", Expression.class).isEmpty();
    return dealsInTurn
        && Plans.holdsBytes(node.schema())
        && Trees.walk(node).anyMatch(StableRepartition::makesCiphertexts);
  }

  /** A column function encrypts afresh too, even where its operands were stored. */
  private static boolean makesCiphertexts(LogicalPlan node) {
    return Arrays.stream(node.schema().fields())
            .anyMatch(column -> EncryptedColumns.isEncrypted(column.dataType()))
        || Trees.parts(node, "expressions", Expression.class).stream()
            .flatMap(Trees::walk)
            .anyMatch(part -> FunctionLabel.of(part).isPresent());
  }

  private static LogicalPlan byHash(LogicalPlan node) {
    LogicalPlan child = Trees.childrenOf(node).get(0);
    List<Expression> keys = new ArrayList<>(List.of(Literal.TrueLiteral()));
    for (Attribute column : Trees.parts(child, "output", Attribute.class)) {
      DataType type = column.dataType();
      if (EncryptedColumns.isEncrypted(type)) {
        keys.add(recordsOf(new GetStructField(column, 1, scala.Option.empty())));
      } else if (type.equals(DataTypes.BinaryType)) {
        keys.add(recordsOf(column));
      } else if (isRepeatable(type)) {
        keys.add(column);
      }
    }
    scala.Option<?> count =
        node instanceof Repartition repartition
            ? scala.Option.apply(repartition.numPartitions())
            : Trees.part(node, "optNumPartitions", scala.Option.class);
    return CaseClasses.make(
        RepartitionByExpression.class, Trees.seqOf(keys), child, count, scala.Option.empty());
  }

  /** A sum of floats, or a list that an aggregate collected, depends on the order of a shuffle. */
  private static boolean isRepeatable(DataType type) {
    return type instanceof AtomicType
        && !type.equals(DataTypes.DoubleType)
        && !type.equals(DataTypes.FloatType);
  }

  private static Expression recordsOf(Expression bytes) {
    return CaseClasses.make(
        ApplyFunctionExpression.class, new RecordsOf(), Trees.seqOf(List.of(bytes)));
  }

  /** Hashes the name of a block's records, and gives 0 for any other bytes. */
  private static final class RecordsOf implements ScalarFunction<Integer> {
    private static final long serialVersionUID = 1;

    @Override
    public Integer produceResult(InternalRow input) {
      return input.isNullAt(0) ? 0 : Value.hashOfRecords(input.getBinary(0));
    }

    @Override
    public DataType[] inputTypes() {
      return new DataType[] {DataTypes.BinaryType};
    }

    @Override
    public DataType resultType() {
      return DataTypes.IntegerType;
    }

    @Override
    public String name() {
      return "records_of";
    }

    @Override
    public String canonicalName() {
      return "authcsher.records_of";
    }
  }
}
