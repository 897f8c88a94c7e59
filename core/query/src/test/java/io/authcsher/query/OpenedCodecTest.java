package io.authcsher.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenedCodecTest {
  private static final Relation.Opened ROWS = withEveryTag();
  private static final byte[] BYTES = encode(ROWS);

  @Test
  void everyReadingReadsBack() {
    assertThat(decode(BYTES)).isEqualTo(ROWS);
  }

  @Test
  void fewerBytesAreDamaged() {
    for (int length = 0; length < BYTES.length; length++) {
      byte[] fewer = Arrays.copyOf(BYTES, length);
      assertThatThrownBy(() -> decode(fewer))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("damaged");
    }
  }

  @Test
  void aChangedByteIsRefusedOrGivesOtherRows() {
    for (int at = 0; at < BYTES.length; at++) {
      for (int flipped : List.of(0x01, 0x7f, 0x80)) {
        byte[] changed = BYTES.clone();
        changed[at] ^= (byte) flipped;
        try {
          assertThat(decode(changed)).isNotEqualTo(ROWS);
        } catch (Refusal refusal) {
          assertThat(refusal).hasMessageContaining("damaged");
        }
      }
    }
  }

  @Test
  void aKeyMustExistAndAConstantMustFitItsColumn() {
    Column small = new Column(0, "n", Type.of(Type.Kind.BYTE), true);
    for (Reading reading : List.of(new Reading.Key(1), new Reading.Constant(Sample.whole(128)))) {
      byte[] bytes =
          encode(new Relation.Opened(0, 1, List.of(small), List.of(List.of(reading)), false));
      assertThatThrownBy(() -> decode(bytes)).hasMessageContaining("damaged");
    }
  }

  private static Relation.Opened withEveryTag() {
    Sum sum = new Sum(3, new BigDecimal("-0.25"));
    List<Literal> constants =
        List.of(
            Sample.text("'; DROP"),
            new Literal(Type.DOUBLE, 0.5),
            new Literal(Type.BOOLEAN, true),
            new Literal(Type.of(Type.Kind.DATE), null));
    Literal price = new Literal(Type.decimal(9, 2), BigDecimal.TEN);
    List<Column> columns = new ArrayList<>(List.of(new Column(0, "sum(é)", price.type(), true)));
    constants.forEach(next -> columns.add(new Column(columns.size(), "", next.type(), true)));
    List<List<Reading>> variants =
        Stream.<Reading>of(
                new Reading.Key(1),
                new Reading.Choice(sum, List.of(price)),
                new Reading.Count(sum),
                new Reading.Value(sum, Sum.ONE, Overflow.WRAP),
                new Reading.Value(sum, Sum.ONE, Overflow.NULL),
                new Reading.Mean(sum, Sum.ZERO, Overflow.FAIL),
                new Reading.Comoment(sum, Sum.ONE, Sum.ZERO, sum),
                new Reading.Intercept(sum, Sum.ONE, Sum.ZERO, sum, Sum.ONE))
            .map(
                first ->
                    Stream.concat(Stream.of(first), constants.stream().map(Reading.Constant::new))
                        .toList())
            .toList();
    return new Relation.Opened(4, 2, columns, variants, true);
  }

  private static byte[] encode(Relation.Opened rows) {
    Wire.Out out = new Wire.Out();
    OpenedCodec.write(rows, out);
    return out.toBytes();
  }

  private static Relation.Opened decode(byte[] bytes) {
    return OpenedCodec.read(new Wire.In(bytes));
  }
}
