package io.authcsher.lake.internal.table.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Each value type as a standard Parquet type. */
final class ParquetTypes {
  private ParquetTypes() {}

  static Type of(Column column) {
    return Types.optional(physical(column.type()))
        .as(logical(column.type()))
        .named(column.storedName());
  }

  /** Returns the type that a column had when a file was written, which may since have widened. */
  static ValueType storedType(Type stored) {
    if (stored.getLogicalTypeAnnotation()
        instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal) {
      return ValueType.decimal(decimal.getPrecision(), decimal.getScale());
    }
    return Arrays.stream(ValueType.Kind.values())
        .filter(kind -> kind != ValueType.Kind.DECIMAL)
        .map(ValueType::of)
        .filter(
            type ->
                physical(type) == stored.asPrimitiveType().getPrimitiveTypeName()
                    && Objects.equals(logical(type), stored.getLogicalTypeAnnotation()))
        .findFirst()
        .orElseThrow(Format.COMMIT::damaged);
  }

  /** Returns about how many bytes it wrote. */
  static int write(RecordConsumer out, ValueType type, Object value) {
    switch (physical(type)) {
      case BOOLEAN -> out.addBoolean((Boolean) value);
      case INT32 -> out.addInteger((int) Values.toLong(value));
      case INT64 -> out.addLong(Values.toLong(value));
      case FLOAT -> out.addFloat((Float) value);
      case DOUBLE -> out.addDouble((Double) value);
      default -> {
        byte[] bytes = toBytes(type, value);
        out.addBinary(Binary.fromReusedByteArray(bytes));
        return Integer.BYTES + bytes.length;
      }
    }
    return Long.BYTES;
  }

  static byte[] toBytes(ValueType type, Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue().toByteArray();
    }
    return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
  }

  private static PrimitiveTypeName physical(ValueType type) {
    return switch (type.kind()) {
      case BOOLEAN -> PrimitiveTypeName.BOOLEAN;
      case BYTE, SHORT, INT, DATE -> PrimitiveTypeName.INT32;
      case LONG, TIMESTAMP, TIMESTAMP_NTZ -> PrimitiveTypeName.INT64;
      case FLOAT -> PrimitiveTypeName.FLOAT;
      case DOUBLE -> PrimitiveTypeName.DOUBLE;
      case DECIMAL, STRING, BINARY -> PrimitiveTypeName.BINARY;
    };
  }

  private static @Nullable LogicalTypeAnnotation logical(ValueType type) {
    LogicalTypeAnnotation.TimeUnit micros = LogicalTypeAnnotation.TimeUnit.MICROS;
    return switch (type.kind()) {
      case BYTE -> LogicalTypeAnnotation.intType(Byte.SIZE, true);
      case SHORT -> LogicalTypeAnnotation.intType(Short.SIZE, true);
      case DATE -> LogicalTypeAnnotation.dateType();
      case TIMESTAMP -> LogicalTypeAnnotation.timestampType(true, micros);
      case TIMESTAMP_NTZ -> LogicalTypeAnnotation.timestampType(false, micros);
      case DECIMAL -> LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
      case STRING -> LogicalTypeAnnotation.stringType();
      default -> null;
    };
  }
}
