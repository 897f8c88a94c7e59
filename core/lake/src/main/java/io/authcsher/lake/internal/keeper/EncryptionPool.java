package io.authcsher.lake.internal.keeper;

import io.authcsher.he.Encryptor;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.protocol.wire.Target;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One thread for each core, shared by all passes, each with the encryptors that it last needed. */
final class EncryptionPool {
  static final int THREADS = Runtime.getRuntime().availableProcessors();

  private static final ExecutorService POOL =
      Executors.newFixedThreadPool(THREADS, Threads.daemons("authcsher-encrypt"));
  private static final ThreadLocal<Map<Job, Worker>> WORKERS =
      ThreadLocal.withInitial(HashMap::new);

  record Job(PublicKey key, Target target, Engine engine) {
    Job under(Target other) {
      return new Job(key, other, engine);
    }

    int wireBytes() {
      return key.context().wireBytes(target.limbs());
    }
  }

  private record Worker(Encryptor encryptor, double[] slots) {}

  private EncryptionPool() {}

  static CompletableFuture<byte[]> encrypt(Job job, PairSlots row, byte[] pair) {
    return CompletableFuture.supplyAsync(
        () -> {
          Worker worker = workerFor(job);
          try {
            worker
                .encryptor()
                .encrypt(row.half(false, job.target().modulus(), worker.slots()), pair, 0);
            worker
                .encryptor()
                .encrypt(
                    row.half(true, job.target().modulus(), worker.slots()), pair, job.wireBytes());
            return pair;
          } catch (RuntimeException e) {
            WORKERS
                .get()
                .remove(
                    job); // a loop that has failed stays failed, and other passes need this thread
            worker.encryptor().close();
            throw e;
          }
        },
        POOL);
  }

  private static Worker workerFor(Job job) {
    Map<Job, Worker> workers = WORKERS.get();
    if (!workers.containsKey(job) && workers.size() == IntegerScheme.ALL.size()) {
      workers.values().forEach(worker -> worker.encryptor().close());
      workers.clear();
    }
    Target target = job.target();
    return workers.computeIfAbsent(
        job,
        absent ->
            new Worker(
                new Encryptor(job.key(), target.limbs(), job.engine(), target.modulus()),
                new double[target.slots(job.key().context())]));
  }
}
