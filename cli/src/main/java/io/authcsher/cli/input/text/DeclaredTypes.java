package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Parses the options type.COLUMN, whose values are types as Spark SQL spells them. */
public final class DeclaredTypes {
  public static final String PREFIX = "type.";
  private static final int MAX_LENGTH = 40;

  private DeclaredTypes() {}

  public static boolean owns(String option) {
    return option.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** Returns the types by the names of their columns, which match in any case. */
  public static Map<String, ValueType> in(Map<String, String> options) {
    Map<String, ValueType> types = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.forEach(
        (option, text) -> {
          if (owns(option)) {
            types.put(option.substring(PREFIX.length()), parse(option, text));
          }
        });
    return types;
  }

  private static ValueType parse(String option, String text) {
    try {
      DataType type = text.length() > MAX_LENGTH ? DataTypes.NullType : DataType.fromDDL(text);
      return SparkTypes.toField(DataTypes.createStructField(option, type, true)).type();
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      throw new InvalidInputException(
          "The option %s must be boolean, tinyint, smallint, int, bigint, float, double, decimal(DIGITS,DECIMALS), date, timestamp, timestamp_ntz, string or binary."
              .formatted(quote(option)));
    }
  }
}
