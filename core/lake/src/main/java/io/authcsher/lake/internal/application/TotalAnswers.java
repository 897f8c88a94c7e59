package io.authcsher.lake.internal.application;

import io.authcsher.lake.Answer;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Total;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Decrypts aggregates, and does the divisions of averages and variances. */
final class TotalAnswers {
  static final String REMEDY =
      "For an exact answer, use SQL, read with precision=exact, or aggregate the table's own column"
          + " without the option 'precision'. Otherwise store the columns with tighter bounds.";

  private TotalAnswers() {}

  static Answer ofNoRows(Total total) {
    Answer.Kind kind = kindOf(total);
    return new Answer(
        kind, Collections.singletonList(kind == Answer.Kind.COUNT ? Long.valueOf(0) : null), 0);
  }

  static Answer of(Total total, Numbers numbers, boolean asDecimals) {
    Answer.Kind kind = kindOf(total);
    boolean judged =
        Stream.of(total.sum(), total.encryptedCount(), total.squares())
            .filter(Objects::nonNull)
            .allMatch(Numbers::isJudged);
    Estimate encrypted = numbers.total(total.encryptedCount());
    long count = total.knownCount() + Math.round(encrypted.value().doubleValue());
    double countError = Math.floor(encrypted.error() + 0.5);
    if (kind == Answer.Kind.COUNT) {
      if (judged && countError > 0 && count <= countError) {
        throw lostInNoise(kind);
      }
      return new Answer(kind, List.of(count), countError);
    }

    int fewestForAValue = kind == Answer.Kind.VARIANCE ? 2 : 1;
    double fewest = Math.max((double) total.knownCount(), (double) count - countError);
    if (judged && countError > 0 && fewest < fewestForAValue) {
      throw uncertainNull();
    }
    if (count < fewestForAValue) {
      return new Answer(
          kind, Collections.singletonList(null), countError == 0 ? 0 : Double.POSITIVE_INFINITY);
    }

    Estimate sum = numbers.total(total.sum());
    if (kind == Answer.Kind.SUM && asDecimals) {
      return new Answer(kind, List.of(sum.value()), 0);
    }
    Estimate result =
        switch (kind) {
          case AVERAGE -> sum.dividedBy(count, countError);
          case VARIANCE ->
              numbers
                  .total(total.squares())
                  .minus(sum.squared().dividedBy(count, countError))
                  .atLeastZero()
                  .dividedBy(count - 1, countError);
          default -> sum;
        };
    Estimate shown = result.rounded();
    if (judged && shown.isLostIn(shown.error())) {
      throw shown.error() > 2 * shown.noise() ? lostInSoftSteps(kind) : lostInNoise(kind);
    }
    double nearest = shown.value().doubleValue();
    return new Answer(kind, List.of(nearest), shown.errorOf(nearest));
  }

  static InvalidInputException uncertainNull() {
    return new InvalidInputException(
        "An approximate result is too uncertain to tell whether it is NULL. Use SQL, or read with"
            + " precision=exact.");
  }

  private static InvalidInputException lostInNoise(Answer.Kind kind) {
    return new InvalidInputException(
        "An approximate %s is no larger than its error, so no digit of it is known. %s"
            .formatted(nameOf(kind), REMEDY));
  }

  private static InvalidInputException lostInSoftSteps(Answer.Kind kind) {
    return new InvalidInputException(
        "The %s of a soft comparison or tree is no larger than its error, since any number of records may lie near a threshold. Raise the degree and tighten the bounds, compare in SQL, or open the records' scores and aggregate those."
            .formatted(nameOf(kind)));
  }

  private static String nameOf(Answer.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static Answer.Kind kindOf(Total total) {
    return switch (total.kind()) {
      case PARTIAL ->
          throw new InvalidInputException(
              "A partial sum cannot be opened. Aggregate it with he_sum, he_count or he_avg"
                  + " first.");
      case SUM -> Answer.Kind.SUM;
      case COUNT -> Answer.Kind.COUNT;
      case AVERAGE -> Answer.Kind.AVERAGE;
      case VARIANCE -> Answer.Kind.VARIANCE;
    };
  }
}
