package io.authcsher.query.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads one remainder, and trusts no length, tag or reference in it. */
final class RemainderReader {
  private final ByteBuffer in;
  private final Map<Integer, Column> columns = new HashMap<>();

  RemainderReader(byte[] bytes) {
    require(bytes.length <= RemainderCodec.MAX_BYTES);
    this.in = ByteBuffer.wrap(bytes);
  }

  Remainder read() {
    require(Arrays.equals(bytes(RemainderCodec.MAGIC.length), RemainderCodec.MAGIC));
    int version = Byte.toUnsignedInt(in.get());
    if (version > RemainderCodec.VERSION) {
      throw new Refusal(
          "The result's query plan has version %s, which a later authcsher wrote. Upgrade to open it."
              .formatted(version));
    }
    require(version == RemainderCodec.VERSION);
    Dialect dialect = new Dialect(text(), flag());
    Relation rows = relation(0);
    List<Remainder.Output> outputs =
        list(() -> new Remainder.Output(text(), expression(0), flag()));
    require(!in.hasRemaining());
    return new Remainder(rows, outputs, dialect);
  }

  private Relation relation(int depth) {
    require(depth <= RemainderCodec.MAX_NESTING);
    return switch (in.get()) {
      case RemainderCodec.OPENED ->
          new Relation.Opened(
              position(), position(), list(this::column), list(() -> list(this::reading)), flag());
      case RemainderCodec.FILTER -> new Relation.Filter(relation(depth + 1), expression(0));
      case RemainderCodec.SORT ->
          new Relation.Sort(
              relation(depth + 1), list(() -> new Relation.SortKey(expression(0), flag(), flag())));
      case RemainderCodec.LIMIT -> new Relation.Limit(relation(depth + 1), position(), position());
      case RemainderCodec.INNER_JOIN ->
          new Relation.Join(
              Relation.JoinKind.INNER,
              relation(depth + 1),
              relation(depth + 1),
              list(() -> expression(0)));
      default -> throw RemainderCodec.damaged();
    };
  }

  private Column column() {
    Column column = new Column(position(), text(), type(), true);
    require(columns.put(column.id(), column) == null);
    return column;
  }

  private Reading reading() {
    return switch (in.get()) {
      case RemainderCodec.KEY -> new Reading.Key(position());
      case RemainderCodec.CONSTANT -> new Reading.Constant(literal());
      case RemainderCodec.CHOICE -> new Reading.Choice(sum(), list(this::literal));
      case RemainderCodec.COUNT -> new Reading.Count(sum());
      case RemainderCodec.VALUE -> new Reading.Value(sum(), sum(), overflow());
      case RemainderCodec.MEAN -> new Reading.Mean(sum(), sum(), overflow());
      case RemainderCodec.COMOMENT -> new Reading.Comoment(sum(), sum(), sum(), sum());
      case RemainderCodec.INTERCEPT -> new Reading.Intercept(sum(), sum(), sum(), sum(), sum());
      default -> throw RemainderCodec.damaged();
    };
  }

  private Reading.Sum sum() {
    int measure = in.getInt();
    require(measure >= Reading.Sum.NO_MEASURE);
    return new Reading.Sum(measure, number());
  }

  private Overflow overflow() {
    return switch (in.get()) {
      case RemainderCodec.OVERFLOW_FAILS -> Overflow.FAIL;
      case RemainderCodec.OVERFLOW_WRAPS -> Overflow.WRAP;
      case RemainderCodec.OVERFLOW_IS_NULL -> Overflow.NULL;
      default -> throw RemainderCodec.damaged();
    };
  }

  private Expression expression(int depth) {
    require(depth <= RemainderCodec.MAX_NESTING);
    return switch (in.get()) {
      case RemainderCodec.COLUMN -> {
        Column column = columns.get(in.getInt());
        if (column == null) {
          throw RemainderCodec.damaged();
        }
        yield column;
      }
      case RemainderCodec.LITERAL -> literal();
      case RemainderCodec.CALL ->
          new Expression.Call(
              named(Builtin.values(), Builtin::sqlName),
              list(() -> expression(depth + 1)),
              type(),
              flag());
      default -> throw RemainderCodec.damaged();
    };
  }

  private Literal literal() {
    Type type = type();
    if (!flag()) {
      return new Literal(type, null);
    }
    return new Literal(
        type,
        switch (type.kind()) {
          case BOOLEAN -> flag();
          case FLOAT, DOUBLE -> in.getDouble();
          case STRING -> text();
          default -> {
            BigDecimal number = number();
            require(Range.of(type).filter(range -> range.contains(number)).isPresent());
            yield number;
          }
        });
  }

  private Type type() {
    Type type = new Type(named(Type.Kind.values(), Type.Kind::sqlName), in.get(), in.get());
    require(!type.equals(Type.OTHER));
    return type;
  }

  private BigDecimal number() {
    byte[] unscaled = bytes(length());
    int scale = in.getInt();
    require(
        unscaled.length <= RemainderCodec.MAX_NUMBER_BYTES
            && Math.abs((long) scale) <= RemainderCodec.MAX_SCALE);
    return new BigDecimal(new BigInteger(unscaled), scale);
  }

  private <T> T named(T[] known, Function<T, String> nameOf) {
    String name = text();
    return Arrays.stream(known)
        .filter(candidate -> nameOf.apply(candidate).equals(name))
        .findFirst()
        .orElseThrow(RemainderCodec::damaged);
  }

  private <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = length(); left > 0; left--) {
      items.add(item.get());
    }
    return List.copyOf(items);
  }

  private String text() {
    return new String(bytes(length()), UTF_8);
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /** Every item takes at least a byte, so no honest length exceeds what is left. */
  private int length() {
    int length = position();
    require(length <= in.remaining());
    return length;
  }

  private int position() {
    int position = in.getInt();
    require(position >= 0);
    return position;
  }

  private boolean flag() {
    byte flag = in.get();
    require(flag == 0 || flag == 1);
    return flag == 1;
  }

  private static void require(boolean valid) {
    if (!valid) {
      throw RemainderCodec.damaged();
    }
  }
}
