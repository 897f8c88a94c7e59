package io.authcsher.query.plan;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Expression.Literal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Writes and reads how a fragment's opened rows become columns. docs/spec/format.md has the bytes.
 */
public final class OpenedCodec {
  private static final int MAX_NUMBER_BYTES = 4096;
  private static final int MAX_SCALE = 8192;

  // These tags are stored, so none may change its meaning.
  private static final int KEY = 1;
  private static final int CONSTANT = 2;
  private static final int CHOICE = 3;
  private static final int VALUE = 4;
  private static final int MEAN = 5;
  private static final int COMOMENT = 6;
  private static final int COUNT = 7;
  private static final int INTERCEPT = 8;
  private static final int MARGIN = 9;
  private static final List<Overflow> OVERFLOWS =
      List.of(Overflow.FAIL, Overflow.WRAP, Overflow.NULL);

  private OpenedCodec() {}

  /**
   * Writes the rows' description.
   *
   * @throws Refusal if it is larger than a reader accepts
   */
  public static void write(Relation.Opened rows, Wire.Out out) {
    out.integer(rows.fragment());
    out.integer(rows.keys());
    out.list(
        rows.columns(),
        column -> {
          out.text(column.name());
          out.text(column.type().kind().sqlName());
          out.tag(column.type().precision());
          out.tag(column.type().scale());
        });
    out.list(rows.variants(), variant -> out.list(variant, reading -> write(reading, out)));
    out.flag(rows.neverEmpty());
  }

  /**
   * Reads one, and trusts no length, tag or position in it. A column's id is its position.
   *
   * @throws Refusal if the bytes are damaged
   */
  public static Relation.Opened read(Wire.In in) {
    try {
      int fragment = in.integer();
      int keys = in.integer();
      Wire.require(fragment >= 0 && keys >= 0);
      List<Column> columns = new ArrayList<>();
      for (int left = in.length(); left > 0; left--) {
        columns.add(new Column(columns.size(), in.text(), type(in), true));
      }
      List<List<Reading>> variants =
          in.list(
              () -> {
                Wire.require(in.length() == columns.size());
                return columns.stream().map(column -> reading(in, column.type(), keys)).toList();
              });
      return new Relation.Opened(fragment, keys, columns, variants, in.flag());
    } catch (BufferUnderflowException | IllegalArgumentException | ArithmeticException e) {
      throw Wire.damaged();
    }
  }

  private static void write(Reading reading, Wire.Out out) {
    if (reading instanceof Reading.Key key) {
      out.tag(KEY);
      out.integer(key.position());
    } else if (reading instanceof Reading.Constant constant) {
      out.tag(CONSTANT);
      write(constant.literal(), out);
    } else if (reading instanceof Reading.Choice choice) {
      writeSums(out, CHOICE, choice.position());
      out.list(choice.choices(), literal -> write(literal, out));
    } else if (reading instanceof Reading.Count count) {
      writeSums(out, COUNT, count.count());
    } else if (reading instanceof Reading.Value value) {
      writeSums(out, VALUE, value.sum(), value.count());
      out.tag(OVERFLOWS.indexOf(value.overflow()));
    } else if (reading instanceof Reading.Mean mean) {
      writeSums(out, MEAN, mean.sum(), mean.count());
      out.tag(OVERFLOWS.indexOf(mean.overflow()));
    } else if (reading instanceof Reading.Margin margin) {
      out.tag(MARGIN);
      write(margin.of(), out);
    } else if (reading instanceof Reading.Intercept line) {
      writeSums(
          out, INTERCEPT, line.products(), line.squaresOfX(), line.x(), line.y(), line.count());
    } else {
      Reading.Comoment both = (Reading.Comoment) reading;
      writeSums(out, COMOMENT, both.products(), both.first(), both.second(), both.count());
    }
  }

  private static void write(Literal literal, Wire.Out out) {
    Object value = literal.value();
    out.flag(value != null);
    if (value instanceof Boolean truth) {
      out.flag(truth);
    } else if (value instanceof Double real) {
      out.wide(Double.doubleToLongBits(real));
    } else if (value instanceof String text) {
      out.text(text);
    } else if (value instanceof BigDecimal number) {
      write(number, out);
    }
  }

  private static void write(BigDecimal number, Wire.Out out) {
    byte[] unscaled = number.unscaledValue().toByteArray();
    Wire.Out.requireWithinLimits(isWithinLimits(unscaled, number.scale()));
    out.bytes(unscaled);
    out.integer(number.scale());
  }

  private static void writeSums(Wire.Out out, int tag, Reading.Sum... sums) {
    out.tag(tag);
    for (Reading.Sum sum : sums) {
      out.integer(sum.measure());
      write(sum.factor(), out);
    }
  }

  private static Reading reading(Wire.In in, Type type, int keys) {
    int tag = in.tag();
    if (tag != MARGIN) {
      return reading(tag, in, type, keys);
    }
    Wire.require(type.equals(Type.DOUBLE));
    return new Reading.Margin(reading(in.tag(), in, type, keys));
  }

  private static Reading reading(int tag, Wire.In in, Type type, int keys) {
    return switch (tag) {
      case KEY -> {
        int position = in.integer();
        Wire.require(position >= 0 && position < keys);
        yield new Reading.Key(position);
      }
      case CONSTANT -> new Reading.Constant(literal(in, type));
      case CHOICE -> new Reading.Choice(sum(in), in.list(() -> literal(in, type)));
      case COUNT -> new Reading.Count(sum(in));
      case VALUE -> new Reading.Value(sum(in), sum(in), overflow(in));
      case MEAN -> new Reading.Mean(sum(in), sum(in), overflow(in));
      case COMOMENT -> new Reading.Comoment(sum(in), sum(in), sum(in), sum(in));
      case INTERCEPT -> new Reading.Intercept(sum(in), sum(in), sum(in), sum(in), sum(in));
      default -> throw Wire.damaged();
    };
  }

  private static Reading.Sum sum(Wire.In in) {
    int measure = in.integer();
    Wire.require(measure >= Reading.Sum.NO_MEASURE);
    return new Reading.Sum(measure, number(in));
  }

  private static Overflow overflow(Wire.In in) {
    int tag = in.tag();
    Wire.require(tag < OVERFLOWS.size());
    return OVERFLOWS.get(tag);
  }

  private static Literal literal(Wire.In in, Type type) {
    if (!in.flag()) {
      return new Literal(type, null);
    }
    return new Literal(
        type,
        switch (type.kind()) {
          case BOOLEAN -> in.flag();
          case FLOAT, DOUBLE -> Double.longBitsToDouble(in.wide());
          case STRING -> in.text();
          default -> {
            BigDecimal number = number(in);
            Wire.require(Range.of(type).filter(range -> range.contains(number)).isPresent());
            yield number;
          }
        });
  }

  private static Type type(Wire.In in) {
    String name = in.text();
    Type.Kind kind =
        Arrays.stream(Type.Kind.values())
            .filter(known -> known != Type.Kind.OTHER && known.sqlName().equals(name))
            .findFirst()
            .orElseThrow(Wire::damaged);
    return new Type(kind, in.tag(), in.tag());
  }

  private static BigDecimal number(Wire.In in) {
    byte[] unscaled = in.bytes();
    int scale = in.integer();
    Wire.require(isWithinLimits(unscaled, scale));
    return new BigDecimal(new BigInteger(unscaled), scale);
  }

  private static boolean isWithinLimits(byte[] unscaled, int scale) {
    return unscaled.length <= MAX_NUMBER_BYTES && Math.abs((long) scale) <= MAX_SCALE;
  }
}
