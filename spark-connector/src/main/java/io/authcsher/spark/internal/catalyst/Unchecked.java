package io.authcsher.spark.internal.catalyst;

import java.util.concurrent.Callable;
import scala.util.Failure;

/** Lets Spark's exceptions through as they are, which Scala declares for Java in a few places. */
public final class Unchecked {
  private Unchecked() {}

  public static <T> T call(Callable<T> step) {
    try {
      return step.call();
    } catch (Exception e) {
      return new Failure<T>(e).get();
    }
  }
}
