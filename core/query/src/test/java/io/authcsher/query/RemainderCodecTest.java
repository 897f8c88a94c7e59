package io.authcsher.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Dialect;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Remainder;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.query.plan.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RemainderCodecTest {
  private static final Column LEFT = new Column(0, "sum(é)", Type.decimal(9, 2), true);
  private static final Column RIGHT = new Column(1, "key", Type.decimal(9, 2), true);
  private static final byte[] BYTES = RemainderCodec.encode(withEveryTag());

  @Test
  void theBytesOfVersionOneStayTheSame() throws IOException {
    String stored =
        Files.readString(Path.of("src/test/resources/remainder-1.hex")).replace("\n", "");
    assertThat(HexFormat.of().formatHex(BYTES)).isEqualTo(stored);
    assertThat(RemainderCodec.decode(HexFormat.of().parseHex(stored))).isEqualTo(withEveryTag());
  }

  @Test
  void storedNamesAreDistinct() {
    assertThat(Stream.of(Builtin.values()).map(Builtin::sqlName)).doesNotHaveDuplicates();
  }

  @Test
  void aPlanOfAnotherLengthIsDamaged() {
    for (int length = 0; length <= BYTES.length + 1; length++) {
      byte[] other = Arrays.copyOf(BYTES, length);
      if (length != BYTES.length) {
        assertThatThrownBy(() -> RemainderCodec.decode(other)).hasMessageContaining("damaged");
      }
    }
  }

  @Test
  void aChangedByteIsRefusedOrGivesAnotherPlan() {
    for (int at = 0; at < BYTES.length; at++) {
      for (int flipped : List.of(0x01, 0x7f, 0x80)) {
        byte[] changed = BYTES.clone();
        changed[at] ^= (byte) flipped;
        try {
          assertThat(RemainderCodec.decode(changed)).isNotEqualTo(withEveryTag());
        } catch (Refusal refusal) {
          assertThat(refusal).hasMessageStartingWith("The result's query plan");
        }
      }
    }
  }

  @Test
  void aLaterVersionAsksForAnUpgrade() {
    byte[] later = BYTES.clone();
    later[4] = 2;
    assertThatThrownBy(() -> RemainderCodec.decode(later)).hasMessageContaining("Upgrade");
  }

  @Test
  void deepNestingIsNeitherWrittenNorRead() {
    Expression deep =
        Stream.<Expression>iterate(LEFT, inner -> Call.of(Builtin.ABS, LEFT.type(), inner))
            .skip(500)
            .findFirst()
            .orElseThrow();
    assertThatThrownBy(() -> RemainderCodec.encode(selecting(deep))).hasMessageContaining("nested");

    int header = 5 + Integer.BYTES + "Europe/Paris".length() + 1;
    byte[] filters = ByteBuffer.allocate(1 << 20).put(BYTES, 0, header).array();
    Arrays.fill(filters, header, filters.length, (byte) 2);
    assertThatThrownBy(() -> RemainderCodec.decode(filters)).hasMessageContaining("damaged");
  }

  @Test
  void nothingOpaqueIsEverEncoded() {
    Expression opaque = new Expression.Opaque(Plain.MAX, List.of(LEFT), LEFT.type(), true);
    assertThatThrownBy(() -> RemainderCodec.encode(selecting(opaque)))
        .isInstanceOf(IllegalArgumentException.class);
  }

  private static Remainder withEveryTag() {
    return selecting(
        Call.of(
            Builtin.COALESCE,
            Type.STRING,
            Sample.text("'; DROP"),
            new Literal(Type.DOUBLE, 0.5),
            new Literal(Type.BOOLEAN, true),
            new Literal(Type.of(Type.Kind.DATE), null)));
  }

  private static Remainder selecting(Expression output) {
    Sum sum = new Sum(3, new BigDecimal("-0.25"));
    List<List<Reading>> variants =
        Stream.of(
                new Reading.Constant(Sample.whole(7)),
                new Reading.Choice(sum, List.of(Sample.whole(1))),
                new Reading.Count(sum),
                new Reading.Value(sum, Sum.ONE, Overflow.WRAP),
                new Reading.Value(sum, Sum.ONE, Overflow.NULL),
                new Reading.Mean(sum, Sum.ZERO, Overflow.FAIL),
                new Reading.Comoment(sum, Sum.ONE, Sum.ZERO, sum),
                new Reading.Intercept(sum, Sum.ONE, Sum.ZERO, sum, Sum.ONE))
            .map(List::<Reading>of)
            .collect(Collectors.toList());
    Expression same = new Call(Builtin.EQUAL_NULL_SAFE, List.of(LEFT, RIGHT), Type.BOOLEAN, true);
    Relation rows =
        new Relation.Join(
            Relation.JoinKind.INNER,
            new Relation.Opened(0, 2, List.of(LEFT), variants, true),
            new Relation.Opened(1, 1, List.of(RIGHT), List.of(List.of(new Reading.Key(0))), false),
            List.of(same));
    rows = new Relation.Filter(rows, same);
    rows = new Relation.Sort(rows, List.of(new Relation.SortKey(RIGHT, true, false)));
    return new Remainder(
        new Relation.Limit(rows, 1, 2),
        List.of(new Remainder.Output("out", output, true)),
        new Dialect("Europe/Paris", true));
  }
}
