package io.authcsher.spark.generated;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** The values that a column may take: each whole number of steps from the least to the most. */
record Domain(
    DataType type,
    BigInteger least,
    BigInteger most,
    BigDecimal step,
    Function<BigDecimal, Object> toValue) {
  private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
  private static final long MICROS_A_DAY = 86_400_000_000L;
  private static final BigDecimal SIXTY_FOURTH = new BigDecimal("0.015625");

  static final Domain BOOLEAN = whole(BooleanType, 0, 1, number -> number.signum() != 0);
  static final Domain BYTE = whole(ByteType, Byte.MIN_VALUE, Byte.MAX_VALUE, Number::byteValue);
  static final Domain SHORT =
      whole(ShortType, Short.MIN_VALUE, Short.MAX_VALUE, Number::shortValue);
  static final Domain INT =
      whole(IntegerType, Integer.MIN_VALUE, Integer.MAX_VALUE, Number::intValue);
  static final Domain LONG = whole(LongType, Long.MIN_VALUE, Long.MAX_VALUE, Number::longValue);
  static final Domain DATE =
      whole(DateType, FIRST_DAY, LAST_DAY, days -> LocalDate.ofEpochDay(days.longValue()));
  static final Domain TIMESTAMP = time(TimestampType, Domain::instant);
  static final Domain LOCAL_TIME =
      time(TimestampNTZType, micros -> LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC));

  // A table keeps a float to a fixed number of places, so these have few enough to read back equal.
  static final Domain FLOAT =
      whole(FloatType, -(1 << 24), 1 << 24, Number::floatValue).inStepsOf(SIXTY_FOURTH);
  static final Domain DOUBLE =
      whole(DoubleType, -(1L << 36), 1L << 36, Number::doubleValue).inStepsOf(SIXTY_FOURTH);
  static final Domain DOUBLE_CENTS =
      whole(DoubleType, 0, 1L << 36, Number::doubleValue).inStepsOf(new BigDecimal("0.01"));

  static Domain decimal(int precision, int scale) {
    BigInteger most = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    return new Domain(
        new DecimalType(precision, scale),
        most.negate(),
        most,
        BigDecimal.valueOf(1, scale),
        number -> number);
  }

  static Domain text(String... words) {
    List<String> all = List.of(words);
    return whole(StringType, 0, words.length - 1, position -> all.get(position.intValue()));
  }

  /** Returns every value of an integer or decimal type. */
  static Domain of(DataType exact) {
    return exact instanceof DecimalType decimal
        ? decimal(decimal.precision(), decimal.scale())
        : List.of(BYTE, SHORT, INT, LONG).stream()
            .filter(domain -> domain.type.equals(exact))
            .findFirst()
            .orElseThrow();
  }

  /** Keeps the values that are within those numbers of steps. */
  Domain from(long low, long high) {
    return new Domain(
        type,
        least.max(BigInteger.valueOf(low)),
        most.min(BigInteger.valueOf(high)),
        step,
        toValue);
  }

  BigDecimal number(BigInteger steps) {
    return new BigDecimal(steps).multiply(step);
  }

  /** Returns true if no step is a fraction that a double would have to round. */
  boolean hasBinarySteps() {
    return new BigDecimal(step.doubleValue()).compareTo(step) == 0;
  }

  private Domain inStepsOf(BigDecimal size) {
    return new Domain(type, least, most, size, toValue);
  }

  private static Domain whole(
      DataType type, long least, long most, Function<BigDecimal, Object> toValue) {
    return new Domain(
        type, BigInteger.valueOf(least), BigInteger.valueOf(most), BigDecimal.ONE, toValue);
  }

  private static Domain time(DataType type, Function<BigDecimal, Object> toValue) {
    return whole(type, FIRST_DAY * MICROS_A_DAY, (LAST_DAY + 1) * MICROS_A_DAY - 1, toValue);
  }

  private static Instant instant(BigDecimal micros) {
    return Instant.EPOCH.plus(micros.longValue(), ChronoUnit.MICROS);
  }
}
