package io.authcsher.dataflow.internal.server;

import io.authcsher.dataflow.internal.trusted.Call;
import io.authcsher.dataflow.internal.trusted.Reply;
import io.authcsher.lake.AuthCsherException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Holds each run's call until every run that is still going has one, and sends them together. */
final class Batcher {
  private record Waiting(Call call, CompletableFuture<Reply> reply) {}

  private final Function<List<Call>, List<Reply>> module;
  private final List<Waiting> waiting = new ArrayList<>();
  private int going;

  Batcher(int runs, Function<List<Call>, List<Reply>> module) {
    this.going = runs;
    this.module = module;
  }

  Reply ask(Call call) {
    Waiting mine = new Waiting(call, new CompletableFuture<>());
    synchronized (this) {
      waiting.add(mine);
      sendIfComplete();
    }
    try {
      return mine.reply().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof AuthCsherException known ? known : e;
    }
  }

  synchronized void leave() {
    going--;
    sendIfComplete();
  }

  private void sendIfComplete() {
    if (waiting.isEmpty() || waiting.size() < going) {
      return;
    }
    try {
      List<Reply> replies = module.apply(waiting.stream().map(Waiting::call).toList());
      IntStream.range(0, waiting.size())
          .forEach(at -> waiting.get(at).reply().complete(replies.get(at)));
    } catch (RuntimeException | Error e) {
      waiting.forEach(other -> other.reply().completeExceptionally(e));
    }
    waiting.clear();
  }
}
