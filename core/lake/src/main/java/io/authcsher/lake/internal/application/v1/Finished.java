package io.authcsher.lake.internal.application.v1;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's answer.
 *
 * @param undecided how many rows met or missed a condition by less than their error
 */
public record Finished(List<Finishing.Output> columns, List<List<Cell>> rows, long undecided) {
  /**
   * One result of one row.
   *
   * @param value of the column's type
   * @param shown the same, but an approximate number has only the decimal places that are known
   */
  public record Cell(@Nullable Object value, @Nullable Object shown, double error) {}

  public Optional<String> warning() {
    return Optional.of(
            "%s rows are within their error of a condition's threshold, and may be on the wrong side of it. Run the query again for an exact answer."
                .formatted(undecided))
        .filter(text -> undecided > 0);
  }

  /** With bounds, a column NAME_error follows each one that was computed under encryption. */
  public List<Field> fields(boolean withBounds) {
    return columns.stream()
        .flatMap(
            column ->
                withBounds && column.step().isMeasured()
                    ? Stream.of(
                        column.field(),
                        new Field(column.field().name() + "_error", ValueType.DOUBLE))
                    : Stream.of(column.field()))
        .toList();
  }

  public List<@Nullable Object[]> records(
      boolean withBounds, Function<Cell, @Nullable Object> form) {
    List<Boolean> bounded =
        columns.stream().map(column -> withBounds && column.step().isMeasured()).toList();
    return rows.stream()
        .<@Nullable Object[]>map(
            row -> {
              List<@Nullable Object> record = new ArrayList<>();
              for (int at = 0; at < row.size(); at++) {
                record.add(form.apply(row.get(at)));
                if (bounded.get(at)) {
                  record.add(
                      new BigDecimal(
                              Math.min(Double.MAX_VALUE, row.get(at).error()),
                              new MathContext(2, RoundingMode.UP))
                          .doubleValue());
                }
              }
              return record.toArray();
            })
        .toList();
  }

  static Cell cellOf(Finishing.Output column, @Nullable Object computed) {
    if (!(computed instanceof FinishingEstimate estimate)) {
      return new Cell(computed, computed, 0);
    }
    if (estimate.isUnknown()) {
      return new Cell(null, null, estimate.error());
    }
    ValueType type = column.field().type();
    FinishingEstimate known =
        type.isFloatingPoint() ? estimate : estimate.rounded(type.scale(), RoundingMode.HALF_UP);
    known = column.count() || type.equals(ValueType.BOOLEAN) ? known : known.withoutFalseDigits();
    Object value = typed(known.value(), column.field());
    return new Cell(
        value, known.error() > 0 && value instanceof Number ? known.value() : value, known.error());
  }

  private static Object typed(BigDecimal number, Field field) {
    ValueType type = field.type();
    if (type.isFloatingPoint()) {
      return type.kind() == ValueType.Kind.FLOAT
          ? (Object) number.floatValue()
          : (Object) number.doubleValue();
    }
    Object value =
        type.kind() == ValueType.Kind.DECIMAL
            ? number.setScale(type.scale(), RoundingMode.HALF_UP)
            : Values.fromLong(type.kind(), number.longValue());
    if (!Values.fits(type, value) || Values.toDecimal(value).compareTo(number) != 0) {
      throw new InvalidInputException(
          "A value of %s does not fit its type, %s. Cast its operands to a wider one, such as decimal(38)."
              .formatted(quote(field.name()), type));
    }
    return value;
  }
}
