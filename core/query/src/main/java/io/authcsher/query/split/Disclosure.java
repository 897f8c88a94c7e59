package io.authcsher.query.split;

import java.util.ArrayList;
import java.util.List;

/** Says what each party learns when a query runs, in whole sentences. */
public record Disclosure(List<String> keeper, List<String> consumer, List<String> application) {
  /** This is the disclosure of a query that uses no protected column. */
  public static final Disclosure CLEAR =
      new Disclosure(
          List.of("It sees which files and clear columns are read."),
          List.of("It sees the query and its answer, since no protected value is used."),
          List.of("It learns the answer."));

  /** Returns a heading for each party, with its sentences below it. */
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    section(lines, "Keeper", keeper);
    section(lines, "Consumer", consumer);
    section(lines, "Application", application);
    return lines;
  }

  private static void section(List<String> lines, String party, List<String> sentences) {
    lines.add(party + ":");
    sentences.forEach(sentence -> lines.add("  " + sentence));
  }
}
