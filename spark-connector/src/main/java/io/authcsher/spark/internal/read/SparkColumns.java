package io.authcsher.spark.internal.read;

import io.authcsher.lake.Field;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.lake.internal.table.schema.Traits;
import io.authcsher.spark.internal.catalyst.Defaults;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.VarcharType;
import org.jspecify.annotations.Nullable;

/**
 * Converts between a table's columns and Spark's fields, whose metadata has widths and defaults.
 */
public final class SparkColumns {
  private static final String RAW_TYPE = "__CHAR_VARCHAR_TYPE_STRING";
  private static final String DEFAULT = "CURRENT_DEFAULT";
  private static final String COMMENT = "comment";

  private SparkColumns() {}

  public static StructType of(Schema schema, List<Integer> ids) {
    return new StructType(
        ids.stream().map(id -> of(schema.column(id))).toArray(StructField[]::new));
  }

  public static StructField of(Column column) {
    Traits traits = column.traits();
    MetadataBuilder metadata = new MetadataBuilder();
    if (traits.width() != null) {
      metadata.putString(
          RAW_TYPE, "%s(%s)".formatted(traits.padded() ? "char" : "varchar", traits.width()));
    }
    if (traits.defaultValue() != null) {
      // EXISTS_DEFAULT is what Spark gives the records that are older than the column.
      metadata
          .putString(DEFAULT, Defaults.requireConstant(column.name(), traits.defaultValue()))
          .putString("EXISTS_DEFAULT", "NULL");
    }
    if (traits.comment() != null) {
      metadata.putString(COMMENT, traits.comment());
    }
    return new StructField(
        column.name(), SparkTypes.toSpark(column.type()), !traits.required(), metadata.build());
  }

  public static List<Field> fieldsOf(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(field -> fieldOf(field.name(), field.dataType()))
        .toList();
  }

  public static Field fieldOf(String name, DataType type) {
    boolean hasWidth = type instanceof CharType || type instanceof VarcharType;
    return SparkTypes.toField(
        DataTypes.createStructField(name, hasWidth ? DataTypes.StringType : type, true));
  }

  public static Traits traitsOf(StructField field) {
    Metadata metadata = field.metadata();
    UnaryOperator<@Nullable String> text =
        key -> metadata.contains(key) ? metadata.getString(key) : null;
    if (metadata.contains(DEFAULT)) {
      Defaults.requireConstant(field.name(), metadata.getString(DEFAULT));
    }
    return withWidthOf(
        metadata.contains(RAW_TYPE)
            ? DataType.fromDDL(metadata.getString(RAW_TYPE))
            : field.dataType(),
        new Traits(!field.nullable(), null, false, text.apply(DEFAULT), text.apply(COMMENT)));
  }

  public static Traits withWidthOf(DataType type, Traits traits) {
    if (type instanceof CharType fixed) {
      return traits.withWidth(fixed.length(), true);
    }
    return traits.withWidth(type instanceof VarcharType limited ? limited.length() : null, false);
  }
}
