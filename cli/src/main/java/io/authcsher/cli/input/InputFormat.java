package io.authcsher.cli.input;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Lists the kinds of file that can be stored. */
public enum InputFormat {
  CSV,
  JSON,
  PARQUET,
  XLSX;

  /** Chooses the format by the file's ending. A folder is taken for Parquet. */
  public static InputFormat byName(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    if (name.endsWith(".parquet") || Files.isDirectory(file)) {
      return PARQUET;
    }
    if (Stream.of(".xlsx", ".xlsm").anyMatch(name::endsWith)) {
      return XLSX;
    }
    return Stream.of(".json", ".jsonl", ".ndjson").anyMatch(name::endsWith) ? JSON : CSV;
  }

  /** Returns the prefix of this format's reader options. */
  public String prefix() {
    return name().toLowerCase(Locale.ROOT) + ".";
  }

  public boolean owns(String option) {
    return option.toLowerCase(Locale.ROOT).startsWith(prefix());
  }
}
