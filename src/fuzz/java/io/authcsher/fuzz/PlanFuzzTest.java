package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.NoisedRow;
import io.authcsher.query.plan.OpenedCodec;
import io.authcsher.query.plan.OpenedRow;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.query.plan.Wire;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The part of a query's plan that says how opened rows become columns. */
class PlanFuzzTest {
  private static final byte[] ROWS = encode(withEveryReading());

  @FuzzTarget
  void openedRows(byte[] input) {
    check(
        input,
        List.of(Refusal.class),
        damage -> {
          Relation.Opened rows =
              OpenedCodec.read(
                  new Wire.In(
                      damage.below(4) == 3
                          ? damage.edited(ROWS, valid -> retyped(damage))
                          : damage.bytes(ROWS)));
          assertThat(OpenedCodec.read(new Wire.In(encode(rows)))).isEqualTo(rows);
          BigDecimal total =
              damage.edited(BigDecimal.ZERO, zero -> BigDecimal.valueOf(128 - damage.below(256)));
          OpenedRow row = new OpenedRow(measure -> total);
          for (List<Reading> variant : rows.variants()) {
            for (Column column : rows.columns()) {
              read(row, variant.get(column.id()), column);
            }
          }
        });
  }

  /** Returns one reading under a column of any type, which random bytes would seldom give. */
  private static byte[] retyped(Damage damage) {
    Type type =
        damage.pick(
            List.of(Type.STRING, Type.BOOLEAN, Type.LONG, Type.DOUBLE, Type.decimal(38, 0)));
    Reading reading = damage.pick(damage.pick(withEveryReading().variants()));
    return encode(
        new Relation.Opened(
            0, 1, List.of(new Column(0, "a", type, true)), List.of(List.of(reading)), true));
  }

  private static void read(OpenedRow row, Reading reading, Column column) {
    if (reading instanceof Reading.Margin margin) {
      assertThat(
              Optional.ofNullable(new NoisedRow(row, measure -> 1).marginOf(margin.of()))
                  .orElse(0.0))
          .isNotNegative();
    } else if (!(reading instanceof Reading.Key)) {
      Object value = row.read(reading, column);
      if (value != null) {
        assertThat(value).isInstanceOf(classOf(column.type()));
      }
    }
  }

  private static Class<?> classOf(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> Boolean.class;
      case FLOAT, DOUBLE -> Double.class;
      case STRING -> String.class;
      default -> BigDecimal.class;
    };
  }

  private static Relation.Opened withEveryReading() {
    Sum sum = new Sum(1, new BigDecimal("-0.25"));
    Literal price = new Literal(Type.decimal(9, 2), BigDecimal.TEN);
    Literal name = new Literal(Type.STRING, "flu");
    return new Relation.Opened(
        0,
        1,
        List.of(
            new Column(0, "a", price.type(), true),
            new Column(1, "b", Type.DOUBLE, true),
            new Column(2, "c", Type.STRING, true)),
        List.of(
            List.of(
                new Reading.Value(sum, Sum.ONE, Overflow.WRAP),
                new Reading.Comoment(sum, sum, sum, sum),
                new Reading.Key(0)),
            List.of(
                new Reading.Mean(sum, sum, Overflow.FAIL),
                new Reading.Intercept(sum, sum, sum, sum, sum),
                new Reading.Constant(name)),
            List.of(
                new Reading.Choice(sum, List.of(price)),
                new Reading.Count(sum),
                new Reading.Choice(sum, List.of(name))),
            List.of(
                new Reading.Count(sum),
                new Reading.Margin(new Reading.Mean(sum, sum, Overflow.NULL)),
                new Reading.Key(0))),
        true);
  }

  private static byte[] encode(Relation.Opened rows) {
    Wire.Out out = new Wire.Out();
    OpenedCodec.write(rows, out);
    return out.toBytes();
  }
}
