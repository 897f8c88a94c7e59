package io.authcsher.lake.internal.keeper;

import io.authcsher.he.Encryptor;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerEncryptor;
import io.authcsher.he.Loop;
import io.authcsher.he.Primes;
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

  private interface Encryption {
    void write(PairSlots row, boolean second, byte[] pair, int offset);
  }

  private record Worker(Loop loop, Encryption encryption) {}

  private EncryptionPool() {}

  /** Writes the pair to the start of the array. */
  static CompletableFuture<byte[]> encrypt(Job job, PairSlots row, byte[] pair) {
    return CompletableFuture.supplyAsync(
        () -> {
          Worker worker = workerFor(job);
          try {
            worker.encryption().write(row, false, pair, 0);
            worker.encryption().write(row, true, pair, job.wireBytes());
            return pair;
          } catch (RuntimeException e) {
            // A loop that has failed stays failed, and other passes need this thread.
            WORKERS.get().remove(job);
            worker.loop().close();
            throw e;
          }
        },
        POOL);
  }

  private static Worker workerFor(Job job) {
    Map<Job, Worker> workers = WORKERS.get();
    if (!workers.containsKey(job) && workers.size() == Primes.STANDARD.count()) {
      workers.values().forEach(worker -> worker.loop().close());
      workers.clear();
    }
    return workers.computeIfAbsent(
        job, absent -> job.target().isExact() ? exactWorker(job) : approximateWorker(job));
  }

  private static Worker exactWorker(Job job) {
    Target target = job.target();
    IntegerEncryptor loop =
        new IntegerEncryptor(job.key(), target.limbs(), job.engine(), target.prime());
    long[] slots = new long[job.key().context().ringSize()];
    return new Worker(
        loop,
        (row, second, pair, offset) ->
            loop.encrypt(row.integers(second, target.modulus(), slots), pair, offset));
  }

  /** Only a pass in stored order can be approximate, and it has no bits. */
  private static Worker approximateWorker(Job job) {
    Encryptor loop = new Encryptor(job.key(), job.target().limbs(), job.engine());
    double[] slots = new double[job.key().context().slots()];
    return new Worker(
        loop,
        (row, second, pair, offset) ->
            loop.encrypt(((ShareRow) row).fractions(second, slots), pair, offset));
  }
}
