package io.authcsher.spark.internal.catalyst;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.codec.Text;
import io.authcsher.lake.internal.seal.Contents;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Remainder;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The finished answer to a query, in the application's memory. */
public final class QueryAnswer {
  private static final Pattern ERROR_CLASS = Pattern.compile("\\[([A-Z_.]+)]");
  private static final int MAX_MESSAGE = 2000;

  private final List<Field> fields;
  private final List<InternalRow> rows;

  private QueryAnswer(List<Field> fields, List<InternalRow> rows) {
    this.fields = fields;
    this.rows = rows;
  }

  /**
   * Accepts the seals of a query, decrypts it, and runs its whole remainder, so that whatever can
   * fail does so now.
   *
   * @param withBounds true to add a column NAME_error, of zeros, after each encrypted one
   */
  public static QueryAnswer open(Contents query, Opener opener, boolean withBounds) {
    OpenedQuery opened = opener.open(query);
    try {
      Remainder decoded = RemainderCodec.decode(opened.plan());
      Remainder remainder = withBounds ? withErrorColumns(decoded) : decoded;
      List<InternalRow> rows = new ArrayList<>();
      RemainderRunner.run(remainder, opened::rows, rows::add);
      return new QueryAnswer(
          remainder.outputs().stream()
              .map(out -> new Field(out.name(), CatalystTypes.toLake(out.expression().type())))
              .toList(),
          rows);
    } catch (Refusal refusal) {
      throw forUser(refusal);
    } catch (RuntimeException failure) {
      throw failure instanceof SparkThrowable ? withoutValues(failure) : failure;
    }
  }

  public static InvalidInputException forUser(Refusal refusal) {
    return new InvalidInputException(
        Text.printable(String.valueOf(refusal.getMessage()), MAX_MESSAGE));
  }

  public List<Field> fields() {
    return fields;
  }

  /** Returns the rows as the lake's values. They can be iterated more than once. */
  public Iterable<@Nullable Object[]> values() {
    return () ->
        rows.stream().<@Nullable Object[]>map(row -> SparkTypes.valuesOf(row, fields)).iterator();
  }

  /** Returns a local relation that shares these rows, so that collecting it runs no job. */
  public Dataset<Row> toFrame(SparkSession spark) {
    return Plans.localFrame(
        spark,
        fields.stream()
            .map(
                field ->
                    DataTypes.createStructField(
                        field.name(), SparkTypes.toSpark(field.type()), true))
            .toList(),
        rows);
  }

  private static Remainder withErrorColumns(Remainder remainder) {
    List<Remainder.Output> outputs = new ArrayList<>();
    for (Remainder.Output output : remainder.outputs()) {
      outputs.add(output);
      if (output.encrypted()) {
        outputs.add(
            new Remainder.Output(output.name() + "_error", new Literal(Type.DOUBLE, 0.0), false));
      }
    }
    return new Remainder(remainder.rows(), outputs, remainder.dialect());
  }

  /** Spark's messages can quote an opened value, so only the name of its error is passed on. */
  public static InvalidInputException withoutValues(Throwable failure) {
    return new InvalidInputException(
        "The query fails on its opened values with %s, as it would in plain Spark. Use try_divide, try_cast or a wider type, or rule such values out with CASE or FILTER."
            .formatted(nameOf(failure)));
  }

  /** Returns the name of one of Spark's errors, or else of the class. */
  public static String nameOf(Throwable failure) {
    Matcher name = ERROR_CLASS.matcher(String.valueOf(failure.getMessage()));
    return name.lookingAt() ? name.group(1) : failure.getClass().getSimpleName();
  }
}
