package io.authcsher.spark.internal.catalyst;

import io.authcsher.lake.ValueType;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Converts between a plan's types and constants, and those of Catalyst and the lake. */
public final class CatalystTypes {
  private CatalystTypes() {}

  public static Type fromSpark(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() < 0 ? Type.OTHER : Type.decimal(decimal.precision(), decimal.scale());
    }
    return Arrays.stream(Type.Kind.values())
        .filter(kind -> kind != Type.Kind.DECIMAL && kind != Type.Kind.OTHER)
        .map(Type::of)
        .filter(candidate -> toSpark(candidate).equals(type))
        .findFirst()
        .orElse(Type.OTHER);
  }

  public static DataType toSpark(Type type) {
    return SparkTypes.toSpark(toLake(type));
  }

  public static ValueType toLake(Type type) {
    ValueType.Kind kind =
        switch (type.kind()) {
          case BOOLEAN -> ValueType.Kind.BOOLEAN;
          case BYTE -> ValueType.Kind.BYTE;
          case SHORT -> ValueType.Kind.SHORT;
          case INT -> ValueType.Kind.INT;
          case LONG -> ValueType.Kind.LONG;
          case FLOAT -> ValueType.Kind.FLOAT;
          case DOUBLE -> ValueType.Kind.DOUBLE;
          case DECIMAL -> ValueType.Kind.DECIMAL;
          case DATE -> ValueType.Kind.DATE;
          case TIMESTAMP -> ValueType.Kind.TIMESTAMP;
          case TIMESTAMP_NTZ -> ValueType.Kind.TIMESTAMP_NTZ;
          case STRING -> ValueType.Kind.STRING;
          case BINARY -> ValueType.Kind.BINARY;
          case OTHER -> throw new IllegalArgumentException("the lake has no such type");
        };
    return new ValueType(kind, type.precision(), type.scale());
  }

  /** Returns the literal for one of Catalyst's values, if a plan can hold it. */
  public static Optional<Literal> literalOf(@Nullable Object internal, Type type) {
    if (type.equals(Type.OTHER)
        || internal instanceof byte[]
        || (internal instanceof UTF8String text
            && !UTF8String.fromString(text.toString()).equals(text))) {
      return Optional.empty();
    }
    Object value = internal;
    if (internal instanceof Decimal decimal) {
      value = decimal.toJavaBigDecimal();
    } else if (internal instanceof Number number) {
      value =
          type.isFloating()
              ? (Object) number.doubleValue()
              : BigDecimal.valueOf(number.longValue());
    } else if (internal instanceof UTF8String text) {
      value = text.toString();
    }
    return Optional.of(new Literal(type, value));
  }

  /** Returns Catalyst's form of a value that a {@link Literal} could hold. */
  public static @Nullable Object toInternal(@Nullable Object value, Type type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BYTE -> ((BigDecimal) value).byteValueExact();
      case SHORT -> ((BigDecimal) value).shortValueExact();
      case INT, DATE -> ((BigDecimal) value).intValueExact();
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> ((BigDecimal) value).longValueExact();
      case FLOAT -> ((Double) value).floatValue();
      case DECIMAL -> Decimal.apply((BigDecimal) value, type.precision(), type.scale());
      case STRING -> UTF8String.fromString((String) value);
      default -> value;
    };
  }

  public static org.apache.spark.sql.catalyst.expressions.Literal toSpark(Literal literal) {
    return new org.apache.spark.sql.catalyst.expressions.Literal(
        toInternal(literal.value(), literal.type()), toSpark(literal.type()));
  }
}
