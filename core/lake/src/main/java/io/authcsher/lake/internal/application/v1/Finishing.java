package io.authcsher.lake.internal.application.v1;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.Answer;
import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a query that is left to the application: arithmetic on opened sums, HAVING, ORDER BY
 * and LIMIT.
 *
 * @param perRecord true if each stored row is a block, with a list in every column
 */
public record Finishing(List<Output> outputs, List<Stage> stages, boolean perRecord) {
  /** A count stays a whole number however large its error. */
  public record Output(Field field, FinishingStep step, boolean count) {}

  public record SortKey(FinishingStep step, boolean ascending, boolean nullsFirst) {}

  /** Keeps the rows that meet the condition, sorts them, and then skips and limits them. */
  public record Stage(
      @Nullable FinishingStep condition, List<SortKey> order, long skip, long limit) {}

  public static Finishing read(String json) {
    try {
      return FinishingCodec.FINISHING.fromText(json);
    } catch (RuntimeException malformed) {
      throw Format.RESULT.damaged();
    }
  }

  /** Takes an answer for each of the result's values, in their order. */
  public Finished finish(ResultRows result, List<Answer> answers) {
    List<String> names = result.columns().stream().map(ResultRows.Heading::name).toList();
    Map<String, Integer> positions = new HashMap<>();
    Iterator<Answer> opened = answers.iterator();
    List<Function<String, @Nullable Object>> rows = new ArrayList<>();
    for (@Nullable Object[] stored : result.rows()) {
      List<List<?>> cells =
          Arrays.stream(stored)
              .<List<?>>map(
                  cell ->
                      cell instanceof Value
                          ? estimatesOf(opened.next())
                          : perRecord && cell != null
                              ? (List<?>) cell
                              : Collections.singletonList(cell))
              .toList();
      IntStream.range(0, cells.get(0).size())
          .forEach(
              record ->
                  rows.add(
                      name ->
                          cells
                              .get(
                                  positions.computeIfAbsent(
                                      name, absent -> Schema.indexOf(names, name)))
                              .get(record)));
    }
    long undecided = 0;
    List<Function<String, @Nullable Object>> kept = rows;
    for (Stage stage : stages) {
      FinishingStep condition = stage.condition();
      undecided +=
          condition == null
              ? 0
              : kept.stream()
                  .filter(
                      row ->
                          condition.evaluate(row) instanceof FinishingEstimate truth
                              && truth.error() > 0)
                  .count();
      kept = apply(stage, kept);
    }
    return new Finished(
        outputs,
        kept.stream()
            .map(
                row ->
                    outputs.stream()
                        .map(output -> Finished.cellOf(output, output.step().evaluate(row)))
                        .toList())
            .toList(),
        undecided);
  }

  private static List<@Nullable FinishingEstimate> estimatesOf(Answer answer) {
    return answer.values().stream()
        .map(
            number ->
                number == null
                    ? null
                    : new FinishingEstimate(Values.toDecimal(number), answer.errorBound()))
        .toList();
  }

  private static List<Function<String, @Nullable Object>> apply(
      Stage stage, List<Function<String, @Nullable Object>> rows) {
    record Keyed(Function<String, @Nullable Object> row, List<@Nullable Object> keys) {}
    FinishingStep condition = stage.condition();
    Comparator<Keyed> order =
        (a, b) ->
            IntStream.range(0, a.keys().size())
                .map(at -> compare(stage.order().get(at), a.keys().get(at), b.keys().get(at)))
                .filter(sign -> sign != 0)
                .findFirst()
                .orElse(0);
    return rows.stream()
        .filter(
            row ->
                condition == null
                    || Optional.ofNullable(condition.evaluate(row))
                        .map(FinishingEstimate::of)
                        .filter(truth -> truth.value().signum() != 0)
                        .isPresent())
        .map(
            row ->
                new Keyed(
                    row,
                    stage.order().stream().map(key -> sortable(key.step().evaluate(row))).toList()))
        .sorted(order)
        .skip(stage.skip())
        .limit(stage.limit())
        .map(Keyed::row)
        .toList();
  }

  /** Spark orders text by its bytes. */
  private static @Nullable Object sortable(@Nullable Object value) {
    if (value instanceof FinishingEstimate estimate) {
      return estimate.isUnknown() ? null : estimate.value();
    }
    return value instanceof String text ? text.getBytes(UTF_8) : value;
  }

  private static int compare(SortKey key, @Nullable Object a, @Nullable Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null) * (key.nullsFirst() ? -1 : 1);
    }
    int sign =
        a instanceof byte[] bytes
            ? Arrays.compareUnsigned(bytes, (byte[]) b)
            : a.getClass() == b.getClass()
                ? ValueRange.compare(a, b)
                : FinishingEstimate.of(a).value().compareTo(FinishingEstimate.of(b).value());
    return key.ascending() ? sign : -sign;
  }
}
