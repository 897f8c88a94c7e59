package io.authcsher.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** The kinds of file that can be stored. */
enum InputFormat {
  CSV,
  JSON,
  PARQUET,
  XLSX;

  /** A folder can only be Parquet. */
  static InputFormat byName(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    if (name.endsWith(".parquet") || Files.isDirectory(file)) {
      return PARQUET;
    }
    if (Stream.of(".xlsx", ".xlsm").anyMatch(name::endsWith)) {
      return XLSX;
    }
    return Stream.of(".json", ".jsonl", ".ndjson").anyMatch(name::endsWith) ? JSON : CSV;
  }

  /** What its reader's options start with. */
  String prefix() {
    return name().toLowerCase(Locale.ROOT) + ".";
  }

  boolean owns(String option) {
    return option.toLowerCase(Locale.ROOT).startsWith(prefix());
  }
}
