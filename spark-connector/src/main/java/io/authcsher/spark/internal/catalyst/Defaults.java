package io.authcsher.spark.internal.catalyst;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The values that columns take where a write leaves them out. */
public final class Defaults {
  private static final Pattern CLOCK =
      Pattern.compile(
          "\\s*(current_date|current_timestamp|now)\\s*(\\(\\s*\\))?\\s*",
          Pattern.CASE_INSENSITIVE);

  private Defaults() {}

  /**
   * The owner chooses a default, and it runs in every producer's session, so it must call nothing.
   */
  public static String requireConstant(String column, String sql) {
    if (!CLOCK.matcher(sql).matches() && !Trees.walk(parse(sql)).allMatch(Defaults::isConstant)) {
      throw new InvalidInputException(
          "The default of column %s must be a constant, current_date or current_timestamp. Have the table's owner change it."
              .formatted(quote(column)));
    }
    return sql;
  }

  /** Returns the query with a default or a NULL for each of the table's columns that it lacks. */
  public static LogicalPlan completing(LogicalPlan query, StructType table) {
    List<String> given = List.of(query.schema().fieldNames());
    List<Object> columns = Trees.parts(query, "output", Object.class);
    for (StructField field : table.fields()) {
      String value =
          field.getCurrentDefaultValue().isDefined()
              ? field.getCurrentDefaultValue().get()
              : field.nullable() ? "NULL" : null;
      if (value != null && given.stream().noneMatch(field.name()::equalsIgnoreCase)) {
        columns.add(
            parse(
                "CAST(%s%nAS %s) AS %s"
                    .formatted(
                        value, field.dataType().sql(), Options.join(List.of(field.name())))));
      }
    }
    return columns.size() == given.size()
        ? query
        : CaseClasses.make(Project.class, Trees.seqOf(columns), query);
  }

  private static boolean isConstant(Expression part) {
    return part instanceof Literal
        || part instanceof Cast
        || part instanceof UnaryMinus
        || part instanceof BinaryArithmetic;
  }

  private static Expression parse(String sql) {
    return Unchecked.call(() -> new CatalystSqlParser().parseExpression(sql));
  }
}
