package io.authcsher.spark.internal.compile.importer;

import static java.util.Objects.requireNonNull;

import io.authcsher.query.lower.Crossing;
import io.authcsher.query.lower.Ranks;
import io.authcsher.query.plan.Range;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Finds a {@link Crossing} for each record. It is public since Spark's generated code calls it.
 *
 * @param column the protected column's type
 * @param test reads a row of the tried value and the clear operand
 */
public record CrossingSearch(
    DataType column,
    DataType operand,
    BigDecimal least,
    BigDecimal most,
    Expression test,
    DataType result)
    implements Serializable {
  static Expression of(Crossing crossing, Expression operand, Type type, Builtins builtins) {
    Expression test =
        new ExpressionExporter(
                builtins,
                column ->
                    new BoundReference(column.id(), CatalystTypes.toSpark(column.type()), true))
            .export(crossing.test());
    DataType result = CatalystTypes.toSpark(type);
    CrossingSearch search =
        new CrossingSearch(
            CatalystTypes.toSpark(crossing.type()),
            operand.dataType(),
            crossing.range().least(),
            crossing.range().most(),
            test,
            result);
    // A struct lets one method take an operand of any type.
    Literal name = new Literal(UTF8String.fromString("operand"), DataTypes.StringType);
    Expression argument =
        CaseClasses.make(CreateNamedStruct.class, Trees.seqOf(List.of(name, operand)));
    return CaseClasses.make(
        Invoke.class,
        new Literal(search, new ObjectType(CrossingSearch.class)),
        "find",
        result,
        Trees.seqOf(List.of(argument)));
  }

  public Object find(InternalRow argument) {
    InternalRow row = new GenericInternalRow(2);
    row.update(Crossing.OPERAND, argument.isNullAt(0) ? null : argument.get(0, operand));
    BigDecimal first =
        new Ranks(CatalystTypes.fromSpark(column))
            .firstWhere(
                new Range(least, most),
                tried -> {
                  row.update(Crossing.TRIED, CatalystTypes.toInternal(tried.value(), tried.type()));
                  return Boolean.TRUE.equals(test.eval(row));
                });
    return requireNonNull(
        CatalystTypes.toSpark(
                io.authcsher.query.plan.Expression.Literal.of(
                    CatalystTypes.fromSpark(result), first))
            .value());
  }
}
