package io.authcsher.query.split;

import io.authcsher.query.lower.Categories;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Folder;
import io.authcsher.query.lower.Guard;
import io.authcsher.query.lower.Lowered;
import io.authcsher.query.lower.Lowering;
import io.authcsher.query.lower.Measures;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Builtin;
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
import io.authcsher.query.plan.Relation.Step;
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
import java.util.stream.Stream;

/**
 * Splits a query without an aggregate. The application opens only values that are selected or that
 * follow from a selected one, unless the query cannot run that way. Each such part is an excess.
 */
final class RecordSplit {
  // Each comparison takes longer than opening its operand, so a function may have only a few.
  private static final int MAX_COMPARISONS = 16;
  private static final int MAX_IN_A_PRODUCT = 2;

  private final Pipeline pipeline;
  private final Lowering lowering;
  private final Categories categories;
  private final Categories declared;
  private final Measures measures = new Measures();
  private final Sheet sheet = new Sheet(0, 1);
  private final Set<Expression> selected = new HashSet<>();
  private final Set<Expression> opened = new LinkedHashSet<>();
  private final List<Excess> excesses = new ArrayList<>();

  RecordSplit(Pipeline pipeline, Folder folder) {
    this.pipeline = pipeline;
    this.lowering = new Lowering(folder, MAX_COMPARISONS);
    this.categories = new Categories(folder, MAX_COMPARISONS);
    this.declared = new Categories(folder, 0);
  }

  Split split(Query query) {
    query.outputs().stream().map(pipeline::inline).forEach(this::select);
    List<Step> given = new ArrayList<>();
    pipeline.protectedConditions().forEach(test -> given.add(new Filter(pipeline.records(), test)));
    given.addAll(pipeline.steps());
    Steps steps =
        Steps.divide(
            given,
            part -> !part.isProtected() && !pipeline.protectedConditions().contains(part),
            true);
    boolean keepsAll = steps.dropping("WHERE").isEmpty();

    List<Split.Output> outputs = new ArrayList<>();
    for (Expression.Column column : query.outputs()) {
      Expression output = pipeline.inline(column);
      Sheet.requireOpenable(output);
      // Where Spark computes a clear value for every record too, its failure need not wait.
      Expression placed =
          keepsAll && !output.isProtected() && !(output instanceof Literal)
              ? sheet.keyColumn(output)
              : place(output, Guard.NONE, false);
      outputs.add(new Split.Output(placed, output.isProtected()));
    }

    noteExcessesOf(steps);
    List<Step> placed =
        steps.late().stream()
            .map(step -> step.over(step, part -> place(part, Guard.NONE, !isKnown(part))))
            .toList();
    Relation records = Steps.over(pipeline.records(), steps.early());
    Relation rows = Steps.over(sheet.opened(false), placed);

    Measures.Collected collected = measures.collect(lowering.inputs());
    Fragment.Protected fragment =
        new Fragment.Protected(
            pipeline.scans(),
            records,
            sheet.keys(),
            collected.inputs(),
            collected.measures(),
            true,
            null);
    List<Expression> beyond = opened.stream().filter(value -> !isKnown(value)).toList();
    return new Split(
        List.of(fragment),
        rows,
        outputs,
        Disclosures.ofRecords(fragment, List.copyOf(opened), beyond, steps),
        excesses);
  }

  private void select(Expression output) {
    selected.add(output);
    Lossless.restate(output).map(Lossless::protectedOperand).ifPresent(this::select);
  }

  private void noteExcessesOf(Steps steps) {
    for (Expression key : steps.order()) {
      if (!isKnown(key)) {
        note(
            "ORDER BY " + Sql.of(key),
            "the application would learn that value for each record, and the query does not select"
                + " it",
            "Select it, or sort by clear columns.");
      }
    }
    for (String clause : steps.dropping("WHERE")) {
      note(
          clause,
          "only the application can tell which records that keeps, so it would get all of them",
          "Aggregate, or filter and sort by clear columns.");
    }
  }

  private void note(String clause, String cause, String remedy) {
    excesses.add(new Excess(Release.RECORDS, clause, cause, remedy));
  }

  /** Returns true if the application could compute the value from the selected ones. */
  private boolean isKnown(Expression value) {
    return !value.isProtected() || selected.contains(value) || hasKnownOperands(value);
  }

  private boolean hasKnownOperands(Expression value) {
    return value instanceof Call && value.operands().stream().allMatch(this::isKnown);
  }

  /**
   * Returns an expression over opened columns that equals the value.
   *
   * @param inExcess true within a part that has been noted as an excess
   */
  private Expression place(Expression value, Guard guard, boolean inExcess) {
    if (value instanceof Literal) {
      return value;
    }
    if (!value.isProtected()) {
      return DeferredFailures.whenUsed(value, clear -> sheet.keyColumn(guard.protect(clear)));
    }
    if (hasKnownOperands(value)) {
      return atApplication((Call) value, guard, inExcess);
    }
    Optional<Call> lossless = Lossless.restate(value);
    if (lossless.isPresent()) {
      return atApplication(lossless.get(), guard, inExcess);
    }
    // Spark's own doubles must meet a comparison, since ours may differ in the last bit.
    if (inExcess
        && value instanceof Call call
        && call.type().isFloating()
        && !selected.contains(call)) {
      return atApplication(call, guard, true);
    }
    Tried tried = Tried.of(value, true);
    // A part in excess shows the application the records that it drops anyway, so a comparison
    // under encryption would hide little.
    Lowered lowered =
        (inExcess ? lowering.withoutComparisons() : lowering).lower(tried.value(), guard);
    if (lowered instanceof Lowered.Operand operand && !isWithinReach(operand)) {
      lowered = lowering.withoutComparisons().lower(tried.value(), guard);
    }
    if (lowered instanceof Lowered.Operand operand) {
      Expression column =
          open(
              value,
              new Reading.Value(sum(operand.value()), sum(operand.presence()), Overflow.FAIL));
      return tried.canFail()
          ? DeferredFailures.unless(openFailure(value, tried, guard), column)
          : column;
    }
    Optional<Reading> choice = choice(value, inExcess ? declared : categories);
    if (choice.isPresent()) {
      return open(value, choice.get());
    }
    if (!(value instanceof Call call)) {
      throw Refusal.of(
          Sql.of(value),
          "it uses a function that runs neither under encryption nor at the application",
          "Select its operands, and apply it to the opened result.");
    }
    if (!inExcess) {
      noteOperandsOf(call, (Lowered.Obstacle) lowered);
    }
    return atApplication(call, guard, true);
  }

  /** A deep product of comparisons is slow for each record, and the operands can still give it. */
  private static boolean isWithinReach(Lowered.Operand operand) {
    return Stream.of(operand.value(), operand.presence())
        .flatMap(polynomial -> polynomial.terms().stream())
        .allMatch(
            term ->
                term.factors().stream().filter(Factor::isComparison).count() <= MAX_IN_A_PRODUCT);
  }

  private Expression atApplication(Call call, Guard guard, boolean inExcess) {
    List<Expression> operands = new ArrayList<>();
    for (Expression operand : call.operands()) {
      operands.add(place(operand, guard.ofOperand(call, operands.size()), inExcess));
    }
    return call.withOperands(operands);
  }

  /** Reads text, or another function of categories, as its position among its possible values. */
  private Optional<Reading> choice(Expression value, Categories categories) {
    if (value instanceof Expression.Protected column && column.compact()) {
      return Optional.of(byNumber(column));
    }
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

  /** NULL comes first, so a category's position is its number plus its presence. */
  private Reading byNumber(Expression.Protected column) {
    List<Literal> choices = new ArrayList<>(List.of(new Literal(column.type(), null)));
    choices.addAll(column.categories());
    return new Reading.Choice(
        sum(
            Polynomial.of(Factor.of(Factor.Kind.VALUE, column.id()))
                .plus(Categories.presence(column))),
        choices);
  }

  private Expression open(Expression value, Reading reading) {
    opened.add(value);
    return sheet.column(value, variant -> reading);
  }

  private Expression openFailure(Expression value, Tried tried, Guard guard) {
    return open(
        Call.of(Builtin.FAILS, Type.BOOLEAN, value),
        new Reading.Value(sum(lowering.truthOf(tried.fails(), guard)), Sum.ONE, Overflow.FAIL));
  }

  private Sum sum(Polynomial polynomial) {
    return polynomial.equals(Polynomial.ONE) ? Sum.ONE : measures.add(polynomial);
  }

  private void noteOperandsOf(Expression value, Lowered.Obstacle obstacle) {
    String columns =
        value
            .walk()
            .filter(Expression.Protected.class::isInstance)
            .map(column -> "'" + Sql.of(column) + "'")
            .distinct()
            .collect(Collectors.joining(" and "));
    // Narrower bounds help a test, but would not help most functions of a number.
    String opening =
        obstacle.part().type().equals(Type.BOOLEAN) ? obstacle.remedy() + " Or select" : "Select";
    note(
        Sql.of(value),
        "%s, so the application would learn the values of %s for each record"
            .formatted(obstacle.cause(), columns),
        "%s %s and compute on the opened result.".formatted(opening, columns));
  }
}
