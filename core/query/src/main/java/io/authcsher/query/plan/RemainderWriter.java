package io.authcsher.query.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.query.plan.Expression.Literal;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Writes one remainder. {@link RemainderReader} mirrors it method for method. */
final class RemainderWriter {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  byte[] write(Remainder remainder) {
    out.writeBytes(RemainderCodec.MAGIC);
    out.write(RemainderCodec.VERSION);
    text(remainder.dialect().timeZone());
    flag(remainder.dialect().decimalPrecisionLoss());
    relation(remainder.rows(), 0);
    list(
        remainder.outputs(),
        output -> {
          text(output.name());
          expression(output.expression(), 0);
          flag(output.encrypted());
        });
    requireWithinLimits(out.size() <= RemainderCodec.MAX_BYTES);
    return out.toByteArray();
  }

  private void relation(Relation relation, int depth) {
    requireWithinLimits(depth <= RemainderCodec.MAX_NESTING);
    if (relation instanceof Relation.Opened opened) {
      out.write(RemainderCodec.OPENED);
      integer(opened.fragment());
      integer(opened.keys());
      list(opened.columns(), this::column);
      list(opened.variants(), variant -> list(variant, this::reading));
      flag(opened.neverEmpty());
    } else if (relation instanceof Relation.Filter filter) {
      out.write(RemainderCodec.FILTER);
      relation(filter.input(), depth + 1);
      expression(filter.condition(), 0);
    } else if (relation instanceof Relation.Sort sort) {
      out.write(RemainderCodec.SORT);
      relation(sort.input(), depth + 1);
      list(
          sort.order(),
          key -> {
            expression(key.expression(), 0);
            flag(key.ascending());
            flag(key.nullsFirst());
          });
    } else if (relation instanceof Relation.Limit limit) {
      out.write(RemainderCodec.LIMIT);
      relation(limit.input(), depth + 1);
      integer(limit.skip());
      integer(limit.count());
    } else if (relation instanceof Relation.Join join && join.kind() == Relation.JoinKind.INNER) {
      out.write(RemainderCodec.INNER_JOIN);
      relation(join.left(), depth + 1);
      relation(join.right(), depth + 1);
      list(join.conditions(), condition -> expression(condition, 0));
    } else {
      throw new IllegalArgumentException("an application cannot run this relation");
    }
  }

  private void column(Expression.Column column) {
    integer(column.id());
    text(column.name());
    type(column.type());
  }

  private void reading(Reading reading) {
    if (reading instanceof Reading.Key key) {
      out.write(RemainderCodec.KEY);
      integer(key.position());
    } else if (reading instanceof Reading.Constant constant) {
      out.write(RemainderCodec.CONSTANT);
      literal(constant.literal());
    } else if (reading instanceof Reading.Choice choice) {
      out.write(RemainderCodec.CHOICE);
      sums(choice.position());
      list(choice.choices(), this::literal);
    } else if (reading instanceof Reading.Count count) {
      out.write(RemainderCodec.COUNT);
      sums(count.count());
    } else if (reading instanceof Reading.Value value) {
      out.write(RemainderCodec.VALUE);
      sums(value.sum(), value.count());
      overflow(value.overflow());
    } else if (reading instanceof Reading.Mean mean) {
      out.write(RemainderCodec.MEAN);
      sums(mean.sum(), mean.count());
      overflow(mean.overflow());
    } else if (reading instanceof Reading.Intercept line) {
      out.write(RemainderCodec.INTERCEPT);
      sums(line.products(), line.squaresOfX(), line.x(), line.y(), line.count());
    } else {
      Reading.Comoment comoment = (Reading.Comoment) reading;
      out.write(RemainderCodec.COMOMENT);
      sums(comoment.products(), comoment.first(), comoment.second(), comoment.count());
    }
  }

  private void sums(Reading.Sum... sums) {
    for (Reading.Sum sum : sums) {
      integer(sum.measure());
      number(sum.factor());
    }
  }

  private void overflow(Overflow overflow) {
    out.write(
        switch (overflow) {
          case FAIL -> RemainderCodec.OVERFLOW_FAILS;
          case WRAP -> RemainderCodec.OVERFLOW_WRAPS;
          case NULL -> RemainderCodec.OVERFLOW_IS_NULL;
        });
  }

  private void expression(Expression expression, int depth) {
    requireWithinLimits(depth <= RemainderCodec.MAX_NESTING);
    if (expression instanceof Expression.Column column) {
      out.write(RemainderCodec.COLUMN);
      integer(column.id());
    } else if (expression instanceof Literal literal) {
      out.write(RemainderCodec.LITERAL);
      literal(literal);
    } else if (expression instanceof Expression.Call call) {
      out.write(RemainderCodec.CALL);
      text(call.function().sqlName());
      list(call.operands(), operand -> expression(operand, depth + 1));
      type(call.type());
      flag(call.ansi());
    } else {
      throw new IllegalArgumentException("an application cannot evaluate this expression");
    }
  }

  private void literal(Literal literal) {
    Object value = literal.value();
    type(literal.type());
    flag(value != null);
    if (value instanceof Boolean truth) {
      flag(truth);
    } else if (value instanceof Double real) {
      out.writeBytes(ByteBuffer.allocate(Double.BYTES).putDouble(real).array());
    } else if (value instanceof String text) {
      text(text);
    } else if (value instanceof BigDecimal number) {
      number(number);
    }
  }

  private void type(Type type) {
    if (type.equals(Type.OTHER)) {
      throw new IllegalArgumentException("an application cannot hold this type");
    }
    text(type.kind().sqlName());
    out.write(type.precision());
    out.write(type.scale());
  }

  private void number(BigDecimal number) {
    byte[] unscaled = number.unscaledValue().toByteArray();
    requireWithinLimits(
        unscaled.length <= RemainderCodec.MAX_NUMBER_BYTES
            && Math.abs((long) number.scale()) <= RemainderCodec.MAX_SCALE);
    bytes(unscaled);
    integer(number.scale());
  }

  private <T> void list(List<T> items, Consumer<T> item) {
    integer(items.size());
    items.forEach(item);
  }

  private void text(String text) {
    bytes(text.getBytes(UTF_8));
  }

  private void bytes(byte[] bytes) {
    integer(bytes.length);
    out.writeBytes(bytes);
  }

  private void integer(int number) {
    out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
  }

  private void flag(boolean flag) {
    out.write(flag ? 1 : 0);
  }

  private static void requireWithinLimits(boolean within) {
    if (!within) {
      throw Refusal.ofQuery(
          "what is left for the application takes over 16 MB, or is nested over 400 deep",
          "Select the aggregates or columns, and compute on the opened result.");
    }
  }
}
