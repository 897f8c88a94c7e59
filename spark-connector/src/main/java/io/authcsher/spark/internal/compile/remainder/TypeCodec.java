package io.authcsher.spark.internal.compile.remainder;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Writes and reads Spark's types. Spark's own JSON for them could name a class to load. */
final class TypeCodec {
  private static final int MAX_NESTING = 50;
  private static final List<DataType> SIMPLE =
      List.of(
          DataTypes.NullType,
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.BinaryType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.CalendarIntervalType);

  /** Spark 3 has no classes for these, so they go by their names in SQL. */
  private static final Pattern OF_SPARK_4 = Pattern.compile("variant|string collate \\w{1,64}");

  private TypeCodec() {}

  static void write(DataType type, Wire.Out out) {
    write(type, out, 0);
  }

  static DataType read(Wire.In in) {
    return read(in, 0);
  }

  private static void write(DataType type, Wire.Out out, int depth) {
    Wire.Out.requireWithinLimits(depth <= MAX_NESTING);
    if (type instanceof DecimalType decimal) {
      out.text("decimal");
      out.integer(decimal.precision());
      out.integer(decimal.scale());
    } else if (type instanceof DayTimeIntervalType interval) {
      out.text("days");
      out.tag(interval.startField());
      out.tag(interval.endField());
    } else if (type instanceof YearMonthIntervalType interval) {
      out.text("months");
      out.tag(interval.startField());
      out.tag(interval.endField());
    } else if (type instanceof ArrayType array) {
      out.text("array");
      write(array.elementType(), out, depth + 1);
      out.flag(array.containsNull());
    } else if (type instanceof MapType map) {
      out.text("map");
      write(map.keyType(), out, depth + 1);
      write(map.valueType(), out, depth + 1);
      out.flag(map.valueContainsNull());
    } else if (type instanceof StructType struct) {
      out.text("struct");
      out.list(
          List.of(struct.fields()),
          field -> {
            out.text(field.name());
            write(field.dataType(), out, depth + 1);
            out.flag(field.nullable());
          });
    } else if (SIMPLE.contains(type)) {
      out.text(SIMPLE.get(SIMPLE.indexOf(type)).typeName());
    } else if (!(type instanceof UserDefinedType<?>)
        && OF_SPARK_4.matcher(type.typeName()).matches()) {
      out.text(type.typeName());
    } else {
      throw Refusal.of(
          type.simpleString(),
          "the application would have to compute with that type",
          "Cast it to a number, a date or text.");
    }
  }

  private static DataType read(Wire.In in, int depth) {
    Wire.require(depth <= MAX_NESTING);
    String name = in.text();
    return switch (name) {
      case "decimal" -> new DecimalType(in.integer(), in.integer());
      case "days" -> new DayTimeIntervalType((byte) in.tag(), (byte) in.tag());
      case "months" -> new YearMonthIntervalType((byte) in.tag(), (byte) in.tag());
      case "array" -> new ArrayType(read(in, depth + 1), in.flag());
      case "map" -> new MapType(read(in, depth + 1), read(in, depth + 1), in.flag());
      case "struct" ->
          Plans.schemaOf(
              in.list(
                  () -> DataTypes.createStructField(in.text(), read(in, depth + 1), in.flag())));
      default ->
          OF_SPARK_4.matcher(name).matches()
              ? parsed(name)
              : SIMPLE.stream()
                  .filter(type -> type.typeName().equals(name))
                  .findFirst()
                  .orElseThrow(Wire::damaged);
    };
  }

  private static DataType parsed(String name) {
    if (Trees.isSpark3()) {
      throw new Refusal(
          "The result's query plan has the type '%s'. Open it with Spark 4.".formatted(name));
    }
    return DataType.fromDDL(name);
  }
}
