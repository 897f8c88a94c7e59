package io.authcsher.cli.input.text;

import io.authcsher.lake.InvalidInputException;
import java.util.Arrays;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Holds what the user said about rows that sum up other rows.
 *
 * @param lines the lines that the user named as totals
 */
public record Totals(Choice choice, Set<Long> lines) {
  static final Totals ASK = new Totals(Choice.ASK, Set.of());
  private static final int MAX_LISTED = 10;

  public enum Choice {
    ASK,
    SKIP_FOUND,
    SKIP_NAMED
  }

  static Totals parse(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "skip" -> new Totals(Choice.SKIP_FOUND, Set.of());
      case "keep" -> new Totals(Choice.SKIP_NAMED, Set.of());
      default ->
          new Totals(
              Choice.SKIP_NAMED,
              Arrays.stream(text.split(",", -1))
                  .map(line -> Long.valueOf(line.strip()))
                  .collect(Collectors.toSet()));
    };
  }

  /** Returns the lines to leave out besides the named ones, given those that look like totals. */
  Set<Long> settle(NavigableSet<Long> found, TextFile file) {
    if (found.isEmpty() || choice == Choice.SKIP_NAMED) {
      return Set.of();
    }
    String listed =
        found.stream().limit(MAX_LISTED).map(String::valueOf).collect(Collectors.joining(", "));
    String finding =
        found.size() == 1
            ? "Line %s looks like a total of other lines".formatted(listed)
            : "Lines %s%s look like totals of other lines"
                .formatted(
                    listed,
                    found.size() > MAX_LISTED
                        ? " and " + (found.size() - MAX_LISTED) + " more"
                        : "");
    if (choice == Choice.ASK) {
      String option = file.options().prefix() + "totals";
      throw new InvalidInputException(
          "%s, which a sum would count twice. Give --option %s=skip to leave totals out, or --option %s=keep if every line is a record."
              .formatted(finding, option, option));
    }
    file.notice(finding + ", and totals are left out.");
    return found;
  }
}
