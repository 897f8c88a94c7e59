package io.authcsher.spark.internal.client;

import io.authcsher.lake.Origin;
import org.jspecify.annotations.Nullable;

/** Says when an answer has its NAME_error columns. */
public enum ErrorColumns {
  ALWAYS,
  NEVER,
  IF_NOISED;

  public static ErrorColumns of(@Nullable Boolean choice) {
    return choice == null ? IF_NOISED : choice ? ALWAYS : NEVER;
  }

  public boolean areShownFor(Origin origin) {
    return this == ALWAYS || (this == IF_NOISED && origin.noised());
  }
}
