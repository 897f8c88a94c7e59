package io.authcsher.spark.generated;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes small tables to join and compare. Their protected numbers have three bits, which keeps
 * comparisons cheap and makes equal values and values at the bounds common.
 */
final class NarrowTables {
  private final Dice dice;
  private final List<Integer> sizes;
  private final List<Column> columns = new ArrayList<>();

  private NarrowTables(Dice dice, Layout layout) {
    this.dice = dice;
    this.sizes =
        IntStream.range(0, layout.writes())
            .mapToObj(write -> layout.hasRecords() ? dice.between(12, 24) / layout.writes() : 0)
            .toList();
  }

  static Table generate(Dice dice, String name, Layout layout) {
    NarrowTables tables = new NarrowTables(dice, layout);
    tables.addColumns();
    return new Table(
        name,
        layout,
        tables.columns,
        tables.options(layout),
        IntStream.range(0, layout.writes())
            .mapToObj(write -> tables.writeOptions(layout, write))
            .toList());
  }

  private void addColumns() {
    add("paid", true, Domain.INT.from(-2, 5));
    add("billed", true, Domain.INT.from(-2, 5));
    int cheapest = dice.any(-3, 0, 8);
    add("cost", true, Domain.decimal(4, 1).from(cheapest, cheapest + 5));
    add("born", true, Domain.DATE.from(19_779, 19_783));
    add("smoker", true, Domain.BOOLEAN);
    add("illness", true, Domain.text("flu", "cold"));
    PrimitiveIterator.OfInt ids = IntStream.iterate(0, id -> id + 1).iterator();
    add("id", false, Domain.INT.from(0, 24), () -> BigDecimal.valueOf(ids.nextInt()));
    add("parent", false, Domain.INT.from(-1, 13));
    add("site", false, Domain.INT.from(dice.any(0, 1), dice.any(3, 4)));
    add("units", false, Domain.INT.from(-3, 6));
    add("day", false, Domain.DATE.from(19_780, 19_784));
  }

  /** Every clear key but the id has NULLs. */
  private void add(String name, boolean isProtected, Domain domain) {
    boolean hasNulls = !isProtected || dice.any(true, true, false);
    add(
        name,
        isProtected,
        domain,
        () -> hasNulls && dice.oneIn(6) ? null : domain.number(Spread.EVEN.draw(dice, domain, 0)));
  }

  private void add(
      String name, boolean isProtected, Domain domain, Supplier<@Nullable BigDecimal> value) {
    columns.add(
        new Column(
            name,
            isProtected,
            domain,
            Spread.EVEN,
            sizes.stream().map(size -> Stream.generate(value).limit(size).toList()).toList()));
  }

  private Map<String, String> options(Layout layout) {
    Map<String, String> options = new TreeMap<>(layout.options());
    options.put(
        "clear",
        columns.stream()
            .filter(column -> !column.isProtected())
            .map(Column::name)
            .collect(joining(",")));
    options.put("categories.illness", "flu,cold");
    numbers().forEach(column -> options.put("bounds." + column.name(), boundsOf(column, 0)));
    return options;
  }

  /** One layout widens the bounds with each write, so that its files differ in their digits. */
  private Map<String, String> writeOptions(Layout layout, int write) {
    Map<String, String> options = new TreeMap<>();
    if (layout == Layout.APPENDED) {
      numbers().forEach(column -> options.put("bounds." + column.name(), boundsOf(column, write)));
    }
    return options;
  }

  private Stream<Column> numbers() {
    return columns.stream().filter(column -> column.isProtected() && Field.of(column).isOrdered());
  }

  private static String boundsOf(Column column, int slack) {
    Domain domain = column.domain();
    return domain.number(domain.least().subtract(BigInteger.valueOf(slack))).toPlainString()
        + ".."
        + domain.number(domain.most()).toPlainString();
  }
}
