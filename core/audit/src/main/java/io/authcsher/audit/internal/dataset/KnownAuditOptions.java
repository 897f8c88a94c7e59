package io.authcsher.audit.internal.dataset;

import io.authcsher.lake.internal.common.codec.KnownOption;
import java.util.List;

/** The options that writing a dataset takes. */
public final class KnownAuditOptions {
  public static final List<KnownOption> ALL =
      List.of(
          new KnownOption(
              "clear", "The columns to store unprotected, for filters, groups and weights.", ""),
          new KnownOption(
              "scale.COLUMN", "The decimal places that a float or a double is rounded to.", "9"),
          new KnownOption(
              "weightBits", "A group's weights must add up to less than two to this power.", "64"),
          new KnownOption(
              "keyFile",
              "In Spark, the file from which executors read the owner's key.",
              "`audit/default.key` in the home"));

  private KnownAuditOptions() {}
}
