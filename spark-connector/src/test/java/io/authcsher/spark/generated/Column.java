package io.authcsher.spark.generated;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * A generated column with its values, as numbers.
 *
 * @param writes the values that each write to the table adds
 */
record Column(
    String name,
    boolean isProtected,
    Domain domain,
    Spread spread,
    List<List<@Nullable BigDecimal>> writes) {

  boolean isNumber() {
    return domain.type() instanceof NumericType;
  }

  @Nullable Object value(int write, int record) {
    BigDecimal number = writes.get(write).get(record);
    return number == null ? null : domain.toValue().apply(number);
  }

  Stream<BigDecimal> numbers(int write) {
    return writes.get(write).stream().filter(Objects::nonNull);
  }

  Stream<BigDecimal> numbers() {
    return writes.stream().flatMap(List::stream).filter(Objects::nonNull);
  }

  Term toTerm() {
    List<BigDecimal> all = numbers().toList();
    return new Term(
        name,
        domain.type(),
        all.stream().map(BigDecimal::abs).reduce(BigDecimal.ZERO, BigDecimal::max),
        domain.step().scale(),
        all.stream().allMatch(number -> number.signum() >= 0),
        domain.hasBinarySteps() && spread != Spread.BOTH_ENDS && spread != Spread.TOP_END);
  }
}
