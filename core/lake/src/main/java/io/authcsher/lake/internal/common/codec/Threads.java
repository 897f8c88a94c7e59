package io.authcsher.lake.internal.common.codec;

import io.authcsher.lake.AuthCsherException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;

public final class Threads {
  private Threads() {}

  /** Makes threads that do not keep a finished program alive. */
  public static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Returns the results in order, or throws the first failure as it is. */
  public static <A, B> List<B> map(Executor pool, Collection<A> inputs, Function<A, B> step) {
    List<CompletableFuture<B>> running =
        inputs.stream()
            .map(input -> CompletableFuture.supplyAsync(() -> step.apply(input), pool))
            .toList();
    try {
      return running.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      running.forEach(other -> other.cancel(false));
      throw e.getCause() instanceof AuthCsherException known ? known : e;
    }
  }
}
