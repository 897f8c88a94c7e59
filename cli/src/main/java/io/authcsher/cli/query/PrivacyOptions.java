package io.authcsher.cli.query;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Holds what a query may ask of a private rule. The consumer checks the values. */
final class PrivacyOptions {
  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description =
          "Under a private rule, how much of the budget to spend. More gives less noise. Default:"
              + " the grant's.")
  private @Nullable String epsilon;

  @Option(
      names = "--person-records",
      paramLabel = "N",
      description =
          "Under a private rule, how many rows of one person count. More gives more noise."
              + " Default: the grant's.")
  private @Nullable Integer personRecords;

  /** Returns a new map of the options that were given. */
  Map<String, String> toMap() {
    Map<String, String> options = new TreeMap<>();
    if (epsilon != null) {
      options.put("epsilon", epsilon);
    }
    if (personRecords != null) {
      options.put("personRecords", personRecords.toString());
    }
    return options;
  }
}
