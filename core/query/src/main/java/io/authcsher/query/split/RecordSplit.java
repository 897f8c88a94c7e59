package io.authcsher.query.split;

import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Folder;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Expression.Literal;
import io.authcsher.query.plan.Overflow;
import io.authcsher.query.plan.Query;
import io.authcsher.query.plan.Reading;
import io.authcsher.query.plan.Reading.Sum;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Relation.Filter;
import io.authcsher.query.plan.Relation.Limit;
import io.authcsher.query.plan.Relation.Sort;
import io.authcsher.query.plan.Relation.SortKey;
import io.authcsher.query.plan.Relation.Step;
import io.authcsher.query.plan.Remainder;
import io.authcsher.query.plan.Sql;
import io.authcsher.query.plan.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Splits a query without an aggregate. The application opens only values that are selected or that
 * follow from a selected one, unless the user has released the records.
 */
final class RecordSplit {
  private static final String CONSENT =
      "pass release=records (--release records) to let the application see them";

  private final Pipeline pipeline;
  private final Release release;
  private final Lowering lowering;
  private final Categories categories;
  private final Measures measures = new Measures();
  private final Sheet sheet = new Sheet(0, 1);
  private final Set<Expression> selected = new HashSet<>();
  private final Set<Expression> opened = new LinkedHashSet<>();

  RecordSplit(Pipeline pipeline, Release release, Folder folder) {
    this.pipeline = pipeline;
    this.release = release;
    this.lowering = new Lowering(folder);
    this.categories = new Categories(folder);
  }

  Split split(Query query) {
    query.outputs().stream().map(pipeline::inline).forEach(this::select);
    List<Remainder.Output> outputs = new ArrayList<>();
    for (Expression.Column column : query.outputs()) {
      Expression output = pipeline.inline(column);
      Sheet.requireOpenable(output);
      outputs.add(
          new Remainder.Output(column.name(), place(output, Guard.NONE), output.isProtected()));
    }

    List<Step> steps = new ArrayList<>();
    pipeline.protectedConditions().forEach(test -> steps.add(new Filter(pipeline.scan(), test)));
    steps.addAll(pipeline.steps());
    Relation records = applyClearLimits(steps);
    steps.forEach(this::requireConsent);
    List<Step> placed =
        steps.stream().map(step -> step.over(step, part -> place(part, Guard.NONE))).toList();
    Relation rows = sheet.opened(false);
    for (Step step : placed) {
      rows = step.over(rows, part -> part);
    }

    Measures.Collected collected = measures.collect(lowering.inputs());
    Fragment.Protected fragment =
        new Fragment.Protected(
            pipeline.scan(), records, sheet.keys(), collected.inputs(), collected.measures(), true);
    List<Expression> beyond = opened.stream().filter(value -> !isKnown(value)).toList();
    return new Split(
        List.of(fragment),
        new Remainder(rows, outputs, query.dialect()),
        Disclosures.ofRecords(fragment, List.copyOf(opened), beyond, steps));
  }

  private void select(Expression output) {
    selected.add(output);
    Lossless.restate(output).map(Lossless::protectedOperand).ifPresent(this::select);
  }

  /**
   * Moves the leading steps, up to the last limit that needs no protected value, to the consumer.
   * The records that they drop are then never retrieved.
   */
  private Relation applyClearLimits(List<Step> steps) {
    int end = 0;
    for (int at = 0; at < steps.size() && !usesProtected(steps.get(at)); at++) {
      end = steps.get(at) instanceof Limit ? at + 1 : end;
    }
    Relation records = pipeline.records();
    List<SortKey> order = new ArrayList<>();
    for (Step step : steps.subList(0, end)) {
      if (step instanceof Sort sort) {
        order.addAll(0, sort.order());
      } else {
        Relation input = step instanceof Limit ? new Sort(records, List.copyOf(order)) : records;
        records = step.over(input, part -> part);
      }
    }
    steps.subList(0, end).clear();
    if (!order.isEmpty()) {
      steps.add(0, new Sort(records, order));
    }
    return records;
  }

  private static boolean usesProtected(Step step) {
    return step.expressions().stream().anyMatch(Expression::isProtected);
  }

  private void requireConsent(Step step) {
    for (Expression part : step.expressions()) {
      if (release == Release.RECORDS || !part.isProtected()) {
        continue;
      }
      if (step instanceof Filter) {
        throw Refusal.of(
            Sql.of(part),
            "without an aggregate, the application would get the records that fail it too",
            "Aggregate, or select it as a column and filter the opened result, or "
                + CONSENT
                + ".");
      }
      if (!isKnown(part)) {
        throw Refusal.of(
            "ORDER BY " + Sql.of(part),
            "the application would learn its value for each record, and the query does not select"
                + " those values",
            "Select it, or " + CONSENT + ".");
      }
    }
  }

  /** Returns true if the application could compute the value from the selected ones. */
  private boolean isKnown(Expression value) {
    return !value.isProtected() || selected.contains(value) || hasKnownOperands(value);
  }

  private boolean hasKnownOperands(Expression value) {
    return value instanceof Call && value.operands().stream().allMatch(this::isKnown);
  }

  /** Returns an expression over opened columns that equals one whose value may be disclosed. */
  private Expression place(Expression value, Guard guard) {
    if (value instanceof Literal) {
      return value;
    }
    if (!value.isProtected()) {
      return sheet.keyColumn(guard.protect(value));
    }
    if (hasKnownOperands(value)) {
      return atApplication((Call) value, guard);
    }
    Optional<Call> lossless = Lossless.restate(value);
    if (lossless.isPresent()) {
      return atApplication(lossless.get(), guard);
    }
    // Spark's own doubles must meet a comparison, since ours may differ in the last bit.
    if (release == Release.RECORDS
        && value instanceof Call call
        && call.type().isFloating()
        && !selected.contains(call)) {
      return atApplication(call, guard);
    }
    Lowered lowered = lowering.lower(value, guard);
    if (lowered instanceof Lowered.Operand operand) {
      return open(
          value, new Reading.Value(sum(operand.value()), sum(operand.presence()), Overflow.FAIL));
    }
    Optional<Reading> choice = choice(value);
    if (choice.isPresent()) {
      return open(value, choice.get());
    }
    if (value instanceof Call call && release == Release.RECORDS) {
      return atApplication(call, guard);
    }
    throw refusal(value, (Lowered.Obstacle) lowered);
  }

  private Expression atApplication(Call call, Guard guard) {
    List<Expression> operands = new ArrayList<>();
    for (Expression operand : call.operands()) {
      operands.add(place(operand, guard.ofOperand(call, operands.size())));
    }
    return call.withOperands(operands);
  }

  /** Reads text, or another function of categories, as its position among its possible values. */
  private Optional<Reading> choice(Expression value) {
    if (categories.obstacle(value).isPresent()) {
      return Optional.empty();
    }
    List<Literal> choices = new ArrayList<>();
    Polynomial position = Polynomial.ZERO;
    for (Map.Entry<Expression, Polynomial> next : categories.cases(value).entrySet()) {
      if (!(next.getKey() instanceof Literal literal)) {
        return Optional.empty();
      }
      position =
          position.plus(
              next.getValue().times(Polynomial.constant(BigDecimal.valueOf(choices.size()))));
      choices.add(literal);
    }
    return Optional.of(new Reading.Choice(sum(position), choices));
  }

  private Expression open(Expression value, Reading reading) {
    opened.add(value);
    return sheet.column(value, variant -> reading);
  }

  private Sum sum(Polynomial polynomial) {
    return polynomial.equals(Polynomial.ONE) ? Sum.ONE : measures.add(polynomial);
  }

  private static Refusal refusal(Expression value, Lowered.Obstacle obstacle) {
    if (value.contains(part -> part instanceof Expression.Opaque && part.isProtected())) {
      return Refusal.of(
          Sql.of(value),
          "it uses a function that runs neither under encryption nor at the application",
          "Select its operands, and apply it to the opened result.");
    }
    String columns =
        value
            .walk()
            .filter(Expression.Protected.class::isInstance)
            .map(column -> "'" + Sql.of(column) + "'")
            .distinct()
            .collect(Collectors.joining(" and "));
    // Declared edges help a comparison, but would not help most functions of a number.
    String opening =
        obstacle.part().type().equals(Type.BOOLEAN) ? obstacle.remedy() + " Or select" : "Select";
    return Refusal.of(
        Sql.of(value),
        "%s, so the application would learn the values of %s for each record"
            .formatted(obstacle.cause(), columns),
        "%s %s and compute on the opened result, or %s.".formatted(opening, columns, CONSENT));
  }
}
