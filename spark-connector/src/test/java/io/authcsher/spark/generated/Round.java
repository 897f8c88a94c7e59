package io.authcsher.spark.generated;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** One table of each layout, with queries on each. The seed and the count decide all of them. */
public final class Round {
  private final Twins twins;
  private final long seed;
  private final int queriesPerTable;
  private final Dice dice;

  public Round(Twins twins, long seed, int queriesPerTable) {
    this.twins = twins;
    this.seed = seed;
    this.queriesPerTable = queriesPerTable;
    this.dice = new Dice(seed);
  }

  /** Returns a test for each query. A table is stored only when the stream reaches it. */
  public Stream<DynamicNode> tests() {
    return Stream.of(Layout.values()).map(this::testsOf);
  }

  private DynamicNode testsOf(Layout layout) {
    String name = layout.name().toLowerCase(Locale.ROOT) + "_" + seed;
    Table table = TableGenerator.generate(dice, name, layout);
    boolean ansi = dice.any(true, true, false);
    twins.setAnsi(ansi);
    twins.store(table);
    // An empty table can go wrong in fewer ways.
    int count = layout.hasRecords() ? queriesPerTable : (queriesPerTable + 2) / 3;
    return dynamicContainer(
        name + (ansi ? "" : ", without ANSI"),
        IntStream.range(0, count)
            .mapToObj(
                number ->
                    QueryGenerator.generate(dice, table, ansi, sql -> twins.typeOf(table, sql)))
            .map(query -> dynamicTest(query.sql(), () -> assertAgrees(query))));
  }

  /** Maven reports a dynamic test by its number alone, so the failure must hold the query. */
  private void assertAgrees(Query query) {
    assertThatCode(new Comparison(twins, query)::assertAgrees)
        .as("%s", query.sql())
        .doesNotThrowAnyException();
  }
}
