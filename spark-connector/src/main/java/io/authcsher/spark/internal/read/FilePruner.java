package io.authcsher.spark.internal.read;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/**
 * Decides from the ranges of a file's clear values that no record of it can match. In doubt, it
 * keeps the file.
 *
 * @param columns those that predicates see as one value for each record
 */
public record FilePruner(Schema schema, List<Integer> columns) {
  private static final Map<String, IntPredicate> COMPARISONS =
      Map.of(
          "=",
          order -> order == 0,
          "IN",
          order -> order == 0,
          "<>",
          order -> order != 0,
          "<",
          order -> order < 0,
          "<=",
          order -> order <= 0,
          ">",
          order -> order > 0,
          ">=",
          order -> order >= 0);

  boolean isRelevant(Predicate predicate) {
    return Arrays.stream(predicate.references())
        .anyMatch(reference -> columnOf(reference).isPresent());
  }

  public List<DataFile> prune(List<DataFile> files, List<Predicate> predicates) {
    return files.stream()
        .filter(file -> predicates.stream().allMatch(predicate -> mayBe(true, predicate, file)))
        .toList();
  }

  private boolean mayBe(boolean outcome, Expression expression, DataFile file) {
    if (!(expression instanceof Predicate predicate) || predicate.children().length == 0) {
      return true;
    }
    List<Expression> operands = List.of(predicate.children());
    return switch (predicate.name()) {
      case "NOT" -> mayBe(!outcome, operands.get(0), file);
      case "AND", "OR" ->
          predicate.name().equals("AND") == outcome
              ? operands.stream().allMatch(operand -> mayBe(outcome, operand, file))
              : operands.stream().anyMatch(operand -> mayBe(outcome, operand, file));
      default ->
          columnOf(operands.get(0))
              .flatMap(
                  id ->
                      file.range(schema, id)
                          .map(
                              range ->
                                  mayBe(
                                      outcome,
                                      predicate.name(),
                                      schema.column(id).type(),
                                      range,
                                      operands.subList(1, operands.size()))))
              .orElse(true);
    };
  }

  private static boolean mayBe(
      boolean outcome, String operator, ValueType type, ValueRange range, List<Expression> others) {
    if (operator.equals("IS_NULL") || operator.equals("IS_NOT_NULL")) {
      return outcome == operator.equals("IS_NULL") ? range.hasNulls() : range.min() != null;
    }
    IntPredicate holds = COMPARISONS.get(operator);
    if (holds == null || range.min() == null || range.max() == null) {
      return holds == null; // A comparison with NULL is neither true nor false.
    }
    boolean someMayHold = false;
    boolean allMayFail = true;
    for (Expression other : others) {
      if (!(other instanceof Literal<?> literal)
          || literal.value() == null
          || !literal.dataType().equals(SparkTypes.toSpark(type))) {
        return true;
      }
      int[] orders =
          IntStream.rangeClosed(
                  order(range.min(), type, literal), order(range.max(), type, literal))
              .toArray();
      someMayHold |= Arrays.stream(orders).anyMatch(holds);
      allMayFail &= !Arrays.stream(orders).allMatch(holds);
    }
    return outcome ? someMayHold : allMayFail;
  }

  private static int order(String end, ValueType type, Literal<?> literal) {
    return Integer.signum(
        TypeUtils.getInterpretedOrdering(literal.dataType())
            .compare(SparkTypes.toInternal(Values.fromText(type, end), type), literal.value()));
  }

  private Optional<Integer> columnOf(Expression expression) {
    return columns.stream()
        .filter(
            id ->
                expression instanceof NamedReference reference
                    && Arrays.equals(
                        reference.fieldNames(), new String[] {schema.column(id).name()}))
        .findFirst();
  }
}
