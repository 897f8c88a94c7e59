package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.common.codec.KnownOption;
import java.util.List;

/** The options that a read takes. {@link ReadOptions} reads them. */
public final class KnownReadOptions {
  public static final List<KnownOption> ALL =
      List.of(
          new KnownOption("versionAsOf", "The version to read.", "the latest"),
          new KnownOption(
              "timestampAsOf",
              "Reads the version of that time, which is in UTC unless it has an offset.",
              ""),
          new KnownOption(
              "view",
              "What a row is: `records`, `blocks`, `sums` or `clear`.",
              "In Spark `records`, or `blocks` with an option of the column functions"),
          new KnownOption("application", "Whose key to encrypt under.", "the only one"),
          new KnownOption(
              "depth",
              "How many multiplications in a row the column functions need. Less is faster.",
              "1, and one more for NULLs if the key has it. It is 0 for `sums` and `exact`."),
          new KnownOption(
              "precision",
              "`exact`, `approximate`, or the most that a retrieved value may be off by, "
                  + "in its column's units.",
              "exact for a table's own columns"),
          new KnownOption("bootstrap", "Whether to use a key that can bootstrap.", "`false`"),
          new KnownOption(
              "where",
              "In Spark, a deterministic condition on clear columns, without a subquery.",
              ""),
          new KnownOption(
              "keys", "Up to a million keys of records to read, with commas between them.", ""),
          new KnownOption(
              "keyColumn", "The clear column that `keys` refers to.", "the indexed one"),
          new KnownOption(
              "groupBy",
              "Clear columns that have one value in each row, and so become scalars.",
              ""));

  private KnownReadOptions() {}
}
