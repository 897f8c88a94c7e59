package io.authcsher.spark.internal.companions;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Something large that the tasks of a job share within a JVM. Spark does not tell an executor that
 * a job has ended, so it is closed once it is idle and another job's is used.
 */
final class SharedResource<R> {
  private final Map<UUID, R> open = new HashMap<>();
  private final List<UUID> users = new ArrayList<>();
  private final Consumer<R> closer;

  SharedResource(Consumer<R> closer) {
    this.closer = closer;
  }

  <T> T use(UUID job, Supplier<R> opener, Function<R, T> step) {
    R resource = acquire(job, opener);
    try {
      return step.apply(resource);
    } finally {
      synchronized (this) {
        users.remove(job);
      }
    }
  }

  private synchronized R acquire(UUID job, Supplier<R> opener) {
    for (UUID other : List.copyOf(open.keySet())) {
      if (!other.equals(job) && !users.contains(other)) {
        closer.accept(open.remove(other));
      }
    }
    R resource = open.computeIfAbsent(job, absent -> opener.get());
    users.add(job);
    return resource;
  }
}
