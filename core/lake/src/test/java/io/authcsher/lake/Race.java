package io.authcsher.lake;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Starts some calls at the same moment, each on a thread of its own. */
public final class Race {
  private Race() {}

  public static <T> List<T> of(int racers, IntFunction<T> call) {
    ExecutorService threads = Executors.newFixedThreadPool(racers);
    Phaser start = new Phaser(racers);
    try {
      List<CompletableFuture<T>> running =
          IntStream.range(0, racers)
              .mapToObj(
                  racer ->
                      CompletableFuture.supplyAsync(
                          () -> {
                            start.arriveAndAwaitAdvance();
                            return call.apply(racer);
                          },
                          threads))
              .toList();
      return running.stream().map(CompletableFuture::join).toList();
    } finally {
      threads.shutdownNow();
    }
  }
}
