package io.authcsher.spark.generated;

import static java.math.BigInteger.ZERO;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/**
 * A value that a clause can use.
 *
 * @param isProtected whether it depends on a protected column
 * @param constants literals at and next to its values and bounds, the lower ones first
 */
record Field(String sql, Kind kind, boolean isProtected, Origin origin, List<String> constants) {
  /** Fields of one kind can be compared and united. */
  enum Kind {
    /** Integers and decimals, whose sums do not depend on the order of the rows. */
    EXACT,
    DOUBLE,
    FLAG,
    TEXT,
    DATE,
    TIME;

    static Kind of(DataType type) {
      return switch (type.typeName()) {
        case "float", "double" -> DOUBLE;
        case "boolean" -> FLAG;
        case "string" -> TEXT;
        case "date" -> DATE;
        case "timestamp", "timestamp_ntz" -> TIME;
        default -> EXACT;
      };
    }
  }

  enum Origin {
    /** It is a table's column. A product of three narrow ones cannot overflow. */
    STORED,
    COMPUTED,
    AGGREGATED
  }

  static Field of(Column column) {
    Domain domain = column.domain();
    Kind kind = Kind.of(domain.type());
    List<BigDecimal> values = column.numbers().toList();
    Stream<BigDecimal> marks =
        Stream.of(
                Stream.of(
                        domain.least(), domain.most(), ZERO.max(domain.least()).min(domain.most()))
                    .map(domain::number),
                values.stream().min(BigDecimal::compareTo).stream(),
                values.stream().max(BigDecimal::compareTo).stream(),
                values.stream().limit(4))
            .flatMap(Function.identity());
    return new Field(
        column.name(),
        kind,
        column.isProtected(),
        Origin.STORED,
        marks.sorted().flatMap(mark -> literalsNear(mark, domain)).distinct().toList());
  }

  static Field computed(String sql, Kind kind, Field... operands) {
    List<Field> all = List.of(operands);
    return new Field(
        sql,
        kind,
        all.stream().anyMatch(Field::isProtected),
        all.stream()
            .map(Field::origin)
            .reduce(Origin.COMPUTED, BinaryOperator.maxBy(Origin::compareTo)),
        all.stream()
            .filter(operand -> operand.kind == kind)
            .findFirst()
            .map(Field::constants)
            .orElse(kind == Kind.FLAG ? List.of("true", "false") : List.of("-1", "0", "1", "2")));
  }

  static Field formatted(String format, Kind kind, Field... operands) {
    return computed(
        format.formatted(Stream.of(operands).map(Field::sql).toArray()), kind, operands);
  }

  Field named(String name) {
    return new Field(name, kind, isProtected, origin, constants);
  }

  Field aggregated() {
    return new Field(sql, kind, isProtected, Origin.AGGREGATED, constants);
  }

  boolean isExact() {
    return kind == Kind.EXACT;
  }

  boolean isOrdered() {
    return kind != Kind.FLAG && kind != Kind.TEXT;
  }

  private static Stream<String> literalsNear(BigDecimal mark, Domain domain) {
    Kind kind = Kind.of(domain.type());
    if (kind == Kind.FLAG || kind == Kind.TEXT) {
      return Stream.of((kind == Kind.TEXT ? "'%s'" : "%s").formatted(domain.toValue().apply(mark)));
    }
    Stream<BigDecimal> near =
        Stream.of("-1", "0", "1", kind == Kind.EXACT || kind == Kind.DOUBLE ? "0.5" : "0")
            .map(steps -> mark.add(domain.step().multiply(new BigDecimal(steps))));
    String literal =
        switch (domain.type().typeName()) {
          case "float" -> "%sF";
          case "double" -> "%sD";
          case "date" -> "date_from_unix_date(%s)";
          case "timestamp" -> "timestamp_micros(%s)";
          case "timestamp_ntz" -> "CAST(timestamp_micros(%s) AS TIMESTAMP_NTZ)";
          default -> "%s";
        };
    return near.filter(
            number -> Math.max(number.precision(), number.scale()) <= DecimalType.MAX_PRECISION())
        .map(number -> literal.formatted(number.toPlainString()));
  }
}
