package io.authcsher.spark.generated;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;

/** Stores a few narrow tables, and makes statements over them. The seed decides all of them. */
public final class Statements {
  private static final int CANDIDATES = 2000;
  private static final int COST_OF_ANY = 5;

  private final Twins twins;
  private final Dice dice;
  private final List<Source> tables = new ArrayList<>();

  public Statements(Twins twins, long seed) {
    this.twins = twins;
    this.dice = new Dice(seed);
    twins.setAnsi(seed % 3 != 0);
    for (Layout layout :
        List.of(
            dice.any(Layout.BATCHED, Layout.CATALOG, Layout.UNBATCHED),
            dice.any(Layout.APPENDED, Layout.SEVERAL_PRODUCERS, Layout.ONE_SIDED),
            dice.any(Layout.EMPTY, Layout.NEVER_WRITTEN))) {
      String name = "narrow_%s_%s".formatted(layout.name().toLowerCase(Locale.ROOT), seed);
      Table table = NarrowTables.generate(dice, name, layout);
      twins.store(table);
      tables.add(Source.of(table));
    }
  }

  public Stream<DynamicNode> tests(int count) {
    return Stream.generate(this::next).limit(count).map(statement -> statement.test(twins));
  }

  /** Returns tests of a few statements that have every {@link Shape} between them. */
  public Stream<DynamicNode> testsOfEveryShape() {
    return ofEveryShape().stream().map(statement -> statement.test(twins));
  }

  private List<Statement> ofEveryShape() {
    List<Statement> candidates =
        new ArrayList<>(Stream.generate(this::next).limit(CANDIDATES).toList());
    Set<Shape> missing = EnumSet.allOf(Shape.class);
    List<Statement> chosen = new ArrayList<>();
    while (!missing.isEmpty()) {
      Statement best =
          Collections.max(candidates, Comparator.comparingDouble(next -> worth(next, missing)));
      assertThat(best.shapes()).as("the shapes that are generated").containsAnyElementsOf(missing);
      candidates.remove(best);
      // An answer with hardly any rows could be right by accident.
      if (twins.plain().sql(best.sql()).collectAsList().stream().distinct().count() > 2) {
        missing.removeAll(best.shapes());
        chosen.add(best);
      }
    }
    return chosen;
  }

  /** A statement that takes longer must bring more shapes. */
  private static double worth(Statement statement, Set<Shape> missing) {
    return statement.shapes().stream().filter(missing::contains).count()
        / (double) (statement.cost() + COST_OF_ANY);
  }

  Statement next() {
    Draft draft = new Draft(dice, dice.any(0, 1, 1, 2, 2, 3));
    Selects selects = new Selects(draft, tables);
    Select select = selects.any();
    boolean ordered = dice.oneIn(4);
    String sql = (ordered ? selects.sorted(select) : select).sql();
    return new Statement(
        dice.oneIn(2) ? sql : withoutUnusedNames(sql), ordered, draft.shapes(), draft.cost());
  }

  /** Spark then names those columns after their expressions, and so must the application. */
  private static String withoutUnusedNames(String sql) {
    return Pattern.compile(" AS (c\\d+)\\b")
        .matcher(sql)
        .replaceAll(
            alias ->
                Pattern.compile("\\." + alias.group(1) + "\\b").matcher(sql).find()
                    ? alias.group()
                    : "");
  }
}
