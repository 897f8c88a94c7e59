package io.authcsher.lake.internal.application.v1;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A piece of what the application computes from opened sums. It is data, and can do nothing but
 * arithmetic.
 *
 * @param text a column's name, or a literal's value
 */
public record FinishingStep(
    Op op, List<FinishingStep> operands, @Nullable String text, @Nullable ValueType type) {
  public enum Op {
    LITERAL,
    COLUMN,
    /**
     * An opened sum, in which NULL is zero. With a decimal type, it is known to lie on that type's
     * grid.
     */
    MEASURE,
    /** The third operand, or NULL if the first, a count, is below the second. */
    IF_AT_LEAST,
    /** The operand after the first that the first counts to, from 0. */
    CHOOSE,
    IF,
    COALESCE,
    IS_NULL,
    NOT,
    AND,
    OR,
    LESS,
    EQUAL,
    ADD,
    NEGATE,
    MULTIPLY,
    DIVIDE,
    ABS,
    NOT_BELOW_ZERO,
    SQRT,
    LN,
    EXP,
    POWER,
    ROUND,
    FLOOR,
    CAST
  }

  public FinishingStep {
    requireNonNull(op);
    operands = List.copyOf(operands);
  }

  public boolean isMeasured() {
    return op == Op.MEASURE || operands.stream().anyMatch(FinishingStep::isMeasured);
  }

  /** Gives a {@link FinishingEstimate}, a clear value or null. */
  @Nullable Object evaluate(Function<String, @Nullable Object> row) {
    List<@Nullable Object> values =
        operands.stream().map(operand -> operand.evaluate(row)).toList();
    IntFunction<@Nullable FinishingEstimate> number =
        at -> Optional.ofNullable(values.get(at)).map(FinishingEstimate::of).orElse(null);
    return switch (op) {
      case LITERAL -> text == null ? null : Values.fromText(requireNonNull(type), text);
      case COLUMN -> row.apply(requireNonNull(text));
      case MEASURE ->
          onGrid(
              FinishingEstimate.of(
                  Objects.requireNonNullElse(
                      row.apply(requireNonNull(text)), FinishingEstimate.ZERO)));
      case IF_AT_LEAST ->
          ifAtLeast(
              requireNonNull(number.apply(0)), requireNonNull(number.apply(1)), values.get(2));
      case CHOOSE -> values.get(1 + requireNonNull(number.apply(0)).value().intValue());
      case IF -> chosen(number.apply(0), values);
      case COALESCE -> values.stream().filter(Objects::nonNull).findFirst().orElse(null);
      case IS_NULL ->
          values.get(0) instanceof FinishingEstimate known && known.isUnknown()
              ? FinishingEstimate.truth(true, false)
              : FinishingEstimate.truth(values.get(0) == null, true);
      case AND, OR -> logical(number.apply(0), number.apply(1), op == Op.OR);
      default ->
          values.stream().anyMatch(Objects::isNull)
              ? null
              : arithmetic(
                  values.stream()
                      .map(value -> FinishingEstimate.of(requireNonNull(value)))
                      .toList());
    };
  }

  private static @Nullable Object ifAtLeast(
      FinishingEstimate count, FinishingEstimate least, @Nullable Object value) {
    double surplus = count.value().subtract(least.value()).doubleValue();
    return surplus >= count.error()
        ? value
        : surplus + count.error() < 0 ? null : FinishingEstimate.UNKNOWN;
  }

  /** An exact number is rounded as Spark rounds it, since a comparison may follow. */
  private static FinishingEstimate floating(FinishingEstimate number, ValueType type) {
    return number.error() > 0
        ? number
        : FinishingEstimate.of(
            type.kind() == ValueType.Kind.FLOAT
                ? (Object) number.value().floatValue()
                : (Object) number.value().doubleValue());
  }

  private FinishingEstimate onGrid(FinishingEstimate opened) {
    return type == null ? opened : opened.rounded(type.scale(), RoundingMode.HALF_EVEN);
  }

  private static @Nullable Object chosen(
      @Nullable FinishingEstimate condition, List<@Nullable Object> values) {
    if (condition != null && condition.error() > 0) {
      return FinishingEstimate.UNKNOWN;
    }
    return values.get(condition != null && condition.value().signum() != 0 ? 1 : 2);
  }

  /** One operand that has the deciding truth settles it, even if the other is NULL. */
  private static @Nullable FinishingEstimate logical(
      @Nullable FinishingEstimate a, @Nullable FinishingEstimate b, boolean deciding) {
    Optional<FinishingEstimate> decided =
        Stream.of(a, b)
            .filter(Objects::nonNull)
            .filter(truth -> (truth.value().signum() != 0) == deciding)
            .min(Comparator.comparingDouble(FinishingEstimate::error));
    boolean certain = Stream.of(a, b).allMatch(truth -> truth == null || truth.error() == 0);
    return decided.orElse(
        a != null && b != null
            ? FinishingEstimate.truth(!deciding, certain)
            : certain ? null : FinishingEstimate.UNKNOWN);
  }

  private @Nullable FinishingEstimate arithmetic(List<FinishingEstimate> numbers) {
    FinishingEstimate a = numbers.get(0);
    FinishingEstimate b = numbers.get(numbers.size() - 1);
    FinishingEstimate difference = a.plus(b.negated());
    boolean comparable = difference.error() == 0 || !difference.mayBeZero();
    return switch (op) {
      case NOT -> FinishingEstimate.truth(a.value().signum() == 0, a.error() == 0);
      case LESS -> FinishingEstimate.truth(difference.value().signum() < 0, comparable);
      case EQUAL ->
          FinishingEstimate.truth(difference.mayBeZero() && !difference.isUnknown(), comparable);
      case ADD -> a.plus(b);
      case NEGATE -> a.negated();
      case MULTIPLY -> a.times(b);
      case DIVIDE -> a.over(b);
      case ABS -> new FinishingEstimate(a.value().abs(), a.error());
      case NOT_BELOW_ZERO -> new FinishingEstimate(a.value().max(BigDecimal.ZERO), a.error());
      case SQRT ->
          a.value().doubleValue() + a.error() < 0
              ? null
              : a.through(x -> Math.sqrt(Math.max(0, x)));
      case LN -> a.value().doubleValue() + a.error() <= 0 ? null : a.through(Math::log);
      case EXP -> a.through(Math::exp);
      case POWER ->
          b.error() > 0 || (a.error() > 0 && a.mayBeZero())
              ? FinishingEstimate.UNKNOWN
              : a.through(x -> Math.pow(x, b.value().doubleValue()));
      case ROUND ->
          a.rounded(
              Math.max(
                  -ValueType.MAX_PRECISION,
                  Math.min(b.value().intValue(), ValueType.MAX_PRECISION)),
              RoundingMode.HALF_UP);
      case FLOOR -> a.rounded(0, RoundingMode.FLOOR);
      case CAST ->
          requireNonNull(type).isFloatingPoint()
              ? floating(a, type)
              : a.rounded(
                  type.scale(),
                  type.kind() == ValueType.Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN);
      default -> throw new IllegalStateException(op + " is not arithmetic");
    };
  }
}
