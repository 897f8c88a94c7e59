package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.internal.common.crypto.RandomIds;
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
public record RunIds(UUID id, UUID charge) {
  private static final ThreadLocal<@Nullable RunIds> GIVEN = new ThreadLocal<>();

  /** Returns the request that this thread works on, or else a new one. */
  public static RunIds current() {
    return Objects.requireNonNullElseGet(
        GIVEN.get(), () -> new RunIds(RandomIds.next(), RandomIds.next()));
  }

  /** The work may run one query. */
  public <T> T run(Supplier<T> work) {
    RunIds outer = GIVEN.get();
    GIVEN.set(this);
    try {
      return work.get();
    } finally {
      GIVEN.set(outer);
    }
  }
}
