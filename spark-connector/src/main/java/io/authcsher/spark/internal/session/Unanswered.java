package io.authcsher.spark.internal.session;

import java.util.function.Supplier;

/** Marks the steps in which Spark refuses protected columns, as it does without the extensions. */
public final class Unanswered {
  private static final ThreadLocal<Boolean> ACTIVE = ThreadLocal.withInitial(() -> false);

  private Unanswered() {}

  /** Runs a step that plans fresh frames on this thread. */
  public static <T> T run(Supplier<T> step) {
    boolean before = ACTIVE.get();
    ACTIVE.set(true);
    try {
      return step.get();
    } finally {
      ACTIVE.set(before);
    }
  }

  public static boolean isActive() {
    return ACTIVE.get();
  }
}
