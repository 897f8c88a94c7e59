package io.authcsher.spark.internal;

import io.authcsher.lake.internal.crypto.RandomIds;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Names one run of a query.
 *
 * @param id what the result's origin shows
 * @param charge what the authority charges a budget under. It charges one id once, so the id must
 *     never come from an application, and may be used again only if no result has left.
 */
public record Request(UUID id, UUID charge) {
  private static final ThreadLocal<@Nullable Request> GIVEN = new ThreadLocal<>();

  /** Returns the request that this thread works on, or else a new one. */
  public static Request current() {
    return Objects.requireNonNullElseGet(
        GIVEN.get(), () -> new Request(RandomIds.next(), RandomIds.next()));
  }

  /** The work may run one query. */
  public <T> T run(Supplier<T> work) {
    Request outer = GIVEN.get();
    GIVEN.set(this);
    try {
      return work.get();
    } finally {
      GIVEN.set(outer);
    }
  }
}
