package io.authcsher.spark.generated;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a table with a protected column of every type. Only the names are the same each time. */
final class TableGenerator {
  /** No table has more records than this, even after a join has repeated them. */
  static final int MOST_RECORDS = 10_000;

  private enum Nulls {
    NONE,
    SOME,
    /** The column is NULL throughout one site, which gives groups without any value. */
    ONE_SITE,
    /** The column is NULL throughout the first write, which then has no bounds to infer. */
    FIRST_WRITE
  }

  private final Dice dice;
  private final Layout layout;
  private final List<Integer> sizes;
  private final List<Column> columns = new ArrayList<>();
  private final Column site;

  private TableGenerator(Dice dice, Layout layout) {
    this.dice = dice;
    this.layout = layout;
    this.sizes =
        IntStream.range(0, layout.writes())
            .mapToObj(
                write ->
                    !layout.hasRecords() ? 0 : write == 0 ? dice.any(9, 60, 400) : dice.any(1, 33))
            .toList();
    Domain sites = Domain.INT.from(0, 3);
    this.site =
        new Column(
            "site",
            false,
            sites,
            Spread.EVEN,
            fill((write, record) -> dice.oneIn(9) ? null : draw(sites, Spread.EVEN, write)));
  }

  static Table generate(Dice dice, String name, Layout layout) {
    TableGenerator generator = new TableGenerator(dice, layout);
    generator.addProtectedColumns();
    generator.addClearColumns();
    return new Table(
        name,
        layout,
        generator.columns,
        generator.options(),
        IntStream.range(0, layout.writes()).mapToObj(generator::writeOptions).toList());
  }

  private void addProtectedColumns() {
    addMeasured("tiny", Domain.BYTE);
    addMeasured("small", Domain.SHORT);
    addMeasured("medium", Domain.INT);
    addMeasured("large", Domain.LONG);
    addMeasured("cents", Domain.decimal(dice.between(4, 11), dice.between(0, 4)));
    addMeasured("amount", Domain.decimal(dice.between(12, 28), dice.between(0, 10)));
    addMeasured("huge", Domain.decimal(38, dice.any(0, 2, 6, 18, 38)));
    addMeasured("single", Domain.FLOAT);
    addMeasured("level", Domain.DOUBLE);
    addMeasured("price", Domain.DOUBLE_CENTS);
    addMeasured("born", Domain.DATE);
    addMeasured("seen", Domain.TIMESTAMP);
    addMeasured("woke", Domain.LOCAL_TIME);
    add("smoker", true, Domain.BOOLEAN, Spread.EVEN);
    add("insured", true, Domain.BOOLEAN, Spread.EVEN);
    add("illness", true, Domain.text("flu", "cold", "a, b"), Spread.EVEN);
    add("grade", true, Domain.SHORT.from(-1, 2), Spread.EVEN);
    add("dose", true, Domain.decimal(3, 1).from(4, 6), Spread.EVEN);
    add("age", true, Domain.INT.from(0, 99), Spread.EVEN);
  }

  private void addClearColumns() {
    columns.add(
        new Column(
            "id",
            false,
            Domain.INT,
            Spread.EVEN,
            fill((write, record) -> BigDecimal.valueOf(1000L * write + record))));
    add("day", false, Domain.DATE.from(19_780, 19_785), Spread.EVEN);
    add("ward", false, Domain.text("east", "West", "é", ""), Spread.EVEN);
    add("units", false, Domain.INT.from(-3, 5), Spread.EVEN);
    add("stock", false, Domain.LONG, dice.any(Spread.OUTLIERS, Spread.BOTH_ENDS));
    add("rate", false, Domain.decimal(7, 3), Spread.OUTLIERS);
    add("factor", false, Domain.DOUBLE, Spread.MODEST);
    add("share", false, Domain.DOUBLE_CENTS.from(1, 300), Spread.EVEN);
    // Spark's catalog puts a partition column last.
    columns.add(site);
  }

  private void addMeasured(String name, Domain domain) {
    add(
        name,
        true,
        domain,
        dice.any(Spread.MODEST, Spread.OUTLIERS, Spread.BOTH_ENDS, Spread.TOP_END));
  }

  private void add(String name, boolean isProtected, Domain domain, Spread spread) {
    Nulls nulls =
        dice.oneIn(15) ? Nulls.FIRST_WRITE : dice.any(Nulls.NONE, Nulls.SOME, Nulls.ONE_SITE);
    columns.add(
        new Column(
            name,
            isProtected,
            domain,
            spread,
            fill(
                (write, record) ->
                    isNull(nulls, write, record) ? null : draw(domain, spread, write))));
  }

  private boolean isNull(Nulls nulls, int write, int record) {
    return switch (nulls) {
      case NONE -> false;
      case SOME -> dice.oneIn(4);
      case ONE_SITE -> Objects.equals(site.value(write, record), 1);
      case FIRST_WRITE -> write == 0;
    };
  }

  private BigDecimal draw(Domain domain, Spread spread, int write) {
    return domain.number(spread.draw(dice, domain, write));
  }

  private List<List<@Nullable BigDecimal>> fill(
      BiFunction<Integer, Integer, @Nullable BigDecimal> value) {
    List<List<@Nullable BigDecimal>> writes = new ArrayList<>();
    for (int write = 0; write < sizes.size(); write++) {
      List<@Nullable BigDecimal> values = new ArrayList<>();
      for (int record = 0; record < sizes.get(write); record++) {
        values.add(value.apply(write, record));
      }
      writes.add(values);
    }
    return writes;
  }

  private Map<String, String> options() {
    Map<String, String> options = new TreeMap<>();
    options.put(
        "clear",
        columns.stream()
            .filter(next -> !next.isProtected())
            .map(Column::name)
            .collect(joining(",")));
    if (dice.any(true, false)) {
      options.put("partitionBy", site.name());
    }
    // Each list of categories has one that no record takes.
    options.put("categories.illness", "flu,cold,`a, b`,rare");
    options.put("categories.grade", "-1,0,1,2,7");
    options.put("categories.dose", "0.4,0.5,0.6,9.9");
    options.put("buckets.age", "18,30,60");
    options.put("buckets.born", "1970-01-01,1970-02-01");
    options.put("buckets.level", "0,0.5");
    options.putAll(layout.options());
    if (layout != Layout.UNBATCHED && dice.oneIn(2)) {
      // Small stripes make a few hundred records fill several.
      options.put("stripe.depth", dice.any("2", "5", "128"));
      options.put("stripe.lanes", dice.any("7", "64"));
    }
    return options;
  }

  /** An append declares the tightest bounds of its own values, so files differ in their digits. */
  private Map<String, String> writeOptions(int write) {
    Map<String, String> options = new TreeMap<>();
    for (Column column : columns) {
      if (layout.isInCatalog() || !column.isProtected() || (write == 0 && !dice.oneIn(3))) {
        continue;
      }
      List<BigDecimal> sorted = column.numbers(write).sorted().toList();
      options.put("nullable." + column.name(), String.valueOf(sorted.size() < sizes.get(write)));
      if (!sorted.isEmpty() && !column.name().equals("illness")) {
        options.put(
            "bounds." + column.name(),
            sorted.get(0).toPlainString() + ".." + sorted.get(sorted.size() - 1).toPlainString());
      }
    }
    return options;
  }
}
