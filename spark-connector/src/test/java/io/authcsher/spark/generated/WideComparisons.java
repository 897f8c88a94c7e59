package io.authcsher.spark.generated;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** Compares columns of every type and width, at and next to their values and their types' ends. */
public final class WideComparisons {
  private final Twins twins;
  private final Dice dice;
  private final Source source;

  public WideComparisons(Twins twins, long seed) {
    this.twins = twins;
    this.dice = new Dice(seed);
    List<Layout> layouts = Stream.of(Layout.values()).filter(Layout::hasRecords).toList();
    Table table =
        TableGenerator.generate(
            dice, "wide_" + seed, layouts.get(Math.floorMod(seed, layouts.size())));
    this.source = Source.of(table);
    twins.setAnsi(dice.oneIn(2));
    twins.store(table);
  }

  public Stream<DynamicNode> tests(int count) {
    return Stream.generate(this::next).limit(count).map(statement -> statement.test(twins));
  }

  /** The tests of a statement are of one column, so that they share its bits. */
  Statement next() {
    Draft draft = new Draft(dice, 0);
    Field column = dice.among(source.fields(field -> field.isProtected() && field.isOrdered()));
    Scalars scalars = new Scalars(draft, source);
    String counts =
        Stream.of("count_if(%s)", "count_if(NOT %s)")
            .map(count -> count.formatted(scalars.comparison(column).sql()))
            .collect(Collectors.joining(", "));
    return new Statement(
        "SELECT site, %s FROM %s GROUP BY 1".formatted(counts, source.sql()),
        false,
        draft.shapes(),
        draft.cost());
  }
}
