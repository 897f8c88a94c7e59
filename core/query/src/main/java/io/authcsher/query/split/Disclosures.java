package io.authcsher.query.split;

import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Puts what a split discloses into words. */
final class Disclosures {
  /** The keys that form a query's groups, and the protected conditions that their records meet. */
  record Grouping(
      List<Expression> clearKeys, List<Expression> protectedKeys, List<Expression> conditions) {}

  private Disclosures() {}

  static Disclosure ofGroups(
      Fragment.Protected fragment,
      Grouping grouping,
      List<String> sums,
      List<Expression> clearValues,
      Steps steps) {
    List<Expression> keys = new ArrayList<>(grouping.clearKeys);
    keys.addAll(grouping.protectedKeys);
    keys.removeIf(Expression.Literal.class::isInstance);
    List<String> learned = new ArrayList<>(sums);
    learned.addAll(texts(clearValues));
    String conditions = Sql.allOf(grouping.conditions);
    String scope = conditions.isEmpty() ? "" : " where " + conditions;
    List<String> application = new ArrayList<>();
    if (keys.isEmpty()) {
      application.add("Over all selected records%s, it learns:".formatted(scope));
    } else {
      application.add("It learns the groups by %s.".formatted(list(texts(keys))));
      if (!learned.isEmpty()) {
        application.add("Over each group's records%s, it learns:".formatted(scope));
      }
    }
    learned.forEach(item -> application.add("- " + item));
    dropping(steps, "HAVING")
        .ifPresent(drop -> application.add("That includes the groups dropped by " + drop + "."));
    if (!grouping.clearKeys.isEmpty() && !conditions.isEmpty()) {
      application.add(
          "It also learns the clear keys of groups in which no record meets the filter.");
    }
    application.add(
        "It learns nothing finer, but the sums of a group of one record are its values.");

    List<String> consumer = new ArrayList<>(consumer());
    if (!conditions.isEmpty()) {
      consumer.add("It does not learn which records meet " + conditions + ".");
    }
    if (!grouping.protectedKeys.isEmpty()) {
      consumer.add("It does not learn any record's " + list(texts(grouping.protectedKeys)) + ".");
    }
    return new Disclosure(keeper(fragment, !grouping.clearKeys.isEmpty()), consumer, application);
  }

  static Disclosure ofRecords(
      Fragment.Protected fragment,
      List<Expression> opened,
      List<Expression> beyondSelected,
      Steps steps) {
    List<String> application = new ArrayList<>();
    application.add("For each record that the clear filters and limits select, it learns:");
    texts(fragment.keys()).forEach(key -> application.add("- " + key + " (clear)"));
    texts(opened).forEach(value -> application.add("- " + value + " (protected)"));
    if (!beyondSelected.isEmpty()) {
      application.add(
          "It learns %s although the query does not select that."
              .formatted(list(texts(beyondSelected))));
    }
    dropping(steps, "WHERE")
        .ifPresent(drop -> application.add("That includes the records dropped by " + drop + "."));
    return new Disclosure(keeper(fragment, false), consumer(), application);
  }

  private static List<String> keeper(Fragment.Protected fragment, boolean grouped) {
    List<String> read = columns(fragment, factor -> true);
    List<String> byCategory = columns(fragment, factor -> factor.kind() == Factor.Kind.BIN);
    if (read.isEmpty()) {
      return Disclosure.CLEAR.keeper();
    }
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "It sees which clear columns are read, and that the query uses " + list(read) + ".");
    if (!byCategory.isEmpty()) {
      sentences.add("It sees which categories or buckets of " + list(byCategory) + " are used.");
    }
    List<String> compared = columns(fragment, Factor::isComparison);
    if (!compared.isEmpty()) {
      sentences.add(
          "It sees that the query compares "
              + list(compared)
              + ", but no clear value that it compares with, and no outcome.");
    }
    sentences.add(
        "It sees which records the clear filters, joins and limits select"
            + (grouped ? ", and which of them share their clear keys." : "."));
    if (fragment.scans().size() > 1) {
      sentences.add("It sees which records of the protected tables are joined to each other.");
    }
    sentences.add("The query shows it no protected value.");
    return sentences;
  }

  private static List<String> consumer() {
    return List.of(
        "It sees the query, and the clear columns that the query reads.",
        "It learns no protected value, and nothing that is computed from one.");
  }

  private static List<String> columns(Fragment.Protected fragment, Predicate<Factor> test) {
    List<Integer> ids =
        fragment.measures().stream()
            .flatMap(Polynomial::factors)
            .filter(test)
            .flatMap(Factor::columns)
            .distinct()
            .toList();
    return fragment.scans().stream()
        .flatMap(scan -> scan.protectedColumns().values().stream())
        .filter(column -> ids.contains(column.id()))
        .sorted(Comparator.comparingInt(Expression.Protected::id))
        .map(Expression.Protected::name)
        .toList();
  }

  private static Optional<String> dropping(Steps steps, String filterKeyword) {
    List<String> clauses = steps.dropping(filterKeyword);
    return clauses.isEmpty() ? Optional.empty() : Optional.of(list(clauses));
  }

  private static List<String> texts(List<Expression> expressions) {
    return expressions.stream().map(Sql::argument).distinct().toList();
  }

  private static String list(List<String> items) {
    int last = items.size() - 1;
    return last == 0
        ? items.get(0)
        : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
  }
}
