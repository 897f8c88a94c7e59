package io.authcsher.lake.internal.producer.plan;

import io.authcsher.lake.internal.common.codec.KnownOption;
import java.util.List;

/** The options that a write takes. {@link WriteOptions} reads them. */
public final class KnownWriteOptions {
  public static final List<KnownOption> ALL =
      List.of(
          new KnownOption(
              "clear",
              "The columns to store unprotected, with commas between them. Put backticks "
                  + "around a name that holds a comma.",
              ""),
          new KnownOption("partitionBy", "The clear columns to partition by.", ""),
          new KnownOption(
              "bounds.COLUMN",
              "`LOW..HIGH`, inclusive, such as `0..500` or `2020-01-01..2030-01-01`. Times "
                  + "are in the session's zone, and a last day is included whole. `tight` takes "
                  + "the least and the greatest value, which reveals those.",
              "`inferred`"),
          new KnownOption(
              "scale.COLUMN",
              "Rounds a float or a double to that many decimal places.",
              "no rounding"),
          new KnownOption(
              "nullable.COLUMN",
              "Whether the column may hold NULL. Without NULLs, a value takes half a byte "
                  + "less.",
              "what the schema says"),
          new KnownOption(
              "categories.COLUMN",
              "All values that a text, integer, decimal or date column may have. Text "
                  + "needs this to be protected.",
              ""),
          new KnownOption(
              "buckets.COLUMN",
              "The edges of ranges of a number or a date. Each is the least value of its "
                  + "bucket.",
              ""),
          new KnownOption(
              "compact.COLUMN",
              "Stores a text with categories as one number, which is smaller and slower to "
                  + "query.",
              "`true` above 256 categories"),
          new KnownOption(
              "mergeSchema",
              "Lets the owner's append add columns, widen types, and add categories or " + "edges.",
              "`false`"),
          new KnownOption(
              "widenTypes", "Lets the owner's append widen types, and nothing more.", "`false`"),
          new KnownOption(
              "replaceWhere",
              "In Spark, an overwrite replaces only the records that meet this condition. "
                  + "Every new record must meet it.",
              ""),
          new KnownOption(
              "partitionOverwriteMode",
              "With `dynamic`, an overwrite replaces only the partitions that it writes.",
              "Spark's setting, or `static`"),
          new KnownOption(
              "otherProducers",
              "What the owner's change does about other producers' records. `refuse` "
                  + "fails, `keep` leaves them, and `drop` removes them where a table or a "
                  + "partition is overwritten whole.",
              "the setting of that name"),
          new KnownOption(
              "renamed",
              "The columns that the owner has renamed, and that this producer agrees to " + "fill.",
              ""),
          new KnownOption("oneSided", "Whether the keeper may read the table.", "`false`"),
          new KnownOption(
              "index", "A clear column to find records by, with the read option `keys`.", ""),
          new KnownOption(
              "batched",
              "`false` gives each record tags of its own, at seven times the size, so that "
                  + "single records can be fetched.",
              "`true`"),
          new KnownOption("stripe.depth", "How many records share their tags.", "128"),
          new KnownOption(
              "stripe.lanes",
              "How many such sets are stored side by side. Fewer make small files cheaper "
                  + "for SQL, and blocks smaller.",
              "8192"));

  private KnownWriteOptions() {}
}
