package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.OpenedCodec;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.query.plan.Wire;
import java.math.BigDecimal;
import java.util.List;

/** The part of a query's plan that says how opened rows become columns. */
class PlanFuzzTest {
  private static final byte[] ROWS = encode(withEveryReading());

  @FuzzTarget
  void openedRows(byte[] input) {
    check(
        input,
        List.of(Refusal.class),
        damage -> {
          Relation.Opened rows = OpenedCodec.read(new Wire.In(damage.bytes(ROWS)));
          assertThat(OpenedCodec.read(new Wire.In(encode(rows)))).isEqualTo(rows);
        });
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
                new Reading.Choice(sum, List.of(name)))),
        true);
  }

  private static byte[] encode(Relation.Opened rows) {
    Wire.Out out = new Wire.Out();
    OpenedCodec.write(rows, out);
    return out.toBytes();
  }
}
