package io.authcsher.spark.generated;

import java.math.BigDecimal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * A number that is computed from one record, with what is known of its values.
 *
 * @param places the most decimal places of its true value
 * @param binary whether doubles can add and multiply it without losing digits to cancellation
 */
record Term(
    String sql,
    DataType type,
    BigDecimal magnitude,
    int places,
    boolean neverNegative,
    boolean binary) {

  static Term constant(String sql, DataType type, String value) {
    BigDecimal number = new BigDecimal(value);
    return new Term(
        sql, type, number.abs(), number.scale(), number.signum() >= 0, number.scale() == 0);
  }

  boolean isFloating() {
    return type.equals(DataTypes.FloatType) || type.equals(DataTypes.DoubleType);
  }

  boolean isInteger() {
    return !isFloating() && !(type instanceof DecimalType);
  }

  Term castTo(DataType wider) {
    return new Term(
        "CAST(%s AS %s)".formatted(sql, wider.sql()),
        wider,
        magnitude,
        places,
        neverNegative,
        binary);
  }

  /** Returns true if Spark neither rounds nor overflows an integer or a decimal like this. */
  boolean fitsItsType() {
    Domain domain = Domain.of(type);
    return places <= domain.step().scale()
        && magnitude.compareTo(domain.number(domain.most())) <= 0;
  }
}
