package io.authcsher.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.he.NativeLibrary;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SoakTest {
  private static final int READERS = 64;
  private static final int SLOW_CLIENTS = 8;
  private static final int MINUTES = 10;
  private static final int RECORDS = 40_000;
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");

  @Test
  void memoryStaysFlatUnderManyReadersAndSlowClients(@TempDir Path folder) throws Exception {
    // With its heap touched at the start, all that the keeper's resident size can gain is native.
    try (Deployment lake = new Deployment(folder, "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")) {
      lake.write("t", RECORDS);
      FaultProxy slow = lake.own(new FaultProxy(lake.keeper.url()));
      slow.gate =
          (request, replied) -> {
            Thread.sleep(replied > 0 ? 200 : 0);
            return true;
          };
      AtomicBoolean running = new AtomicBoolean(true);
      AtomicInteger reads = new AtomicInteger();
      List<CompletableFuture<Void>> readers =
          IntStream.range(0, READERS + SLOW_CLIENTS)
              .mapToObj(
                  number ->
                      CompletableFuture.runAsync(
                          () -> {
                            Consumer consumer =
                                lake.home("consumer")
                                    .with(
                                        "keeper", number < READERS ? lake.keeper.url() : slow.url())
                                    .with("seals", folder.resolve("seals").toString())
                                    .consumer();
                            while (running.get()) {
                              assertThat(
                                      consumer
                                          .read(
                                              "t",
                                              List.of("a"),
                                              Map.of("view", "sums", "precision", "approximate"))
                                          .count())
                                  .isEqualTo(1);
                              reads.incrementAndGet();
                            }
                          },
                          task -> new Thread(task).start()))
              .toList();

      List<Long> keeper = new ArrayList<>();
      List<Long> consumer = new ArrayList<>();
      Store seals = new LocalStore(folder.resolve("seals"));
      for (int sample = 0; sample < 12 * MINUTES; sample++) {
        Thread.sleep(5000);
        keeper.add(residentMegabytes(lake.keeper.process().pid()));
        consumer.add(NativeLibrary.bytesInUse() >> 20);
        seals.list(".").forEach(seals::delete);
      }
      running.set(false);
      slow.gate = (request, replied) -> true;
      readers.forEach(CompletableFuture::join);

      System.out.printf(
          "%s reads. Peak MB by minute: keeper, resident %s; consumers, native %s%n",
          reads, peaks(keeper), peaks(consumer));
      assertThat(reads).hasValueGreaterThan(READERS);
      assertThat(peaks(keeper).get(MINUTES - 1)).isLessThan(peaks(keeper).get(2) * 105 / 100);
      assertThat(NativeLibrary.bytesInUse() >> 20).isLessThan(64);
      assertThat(lake.sum("t")).isEqualTo((long) RECORDS * (RECORDS - 1) / 2);
    }
  }

  private static List<Long> peaks(List<Long> samples) {
    return IntStream.range(0, MINUTES)
        .mapToObj(minute -> Collections.max(samples.subList(12 * minute, 12 * minute + 12)))
        .toList();
  }

  private static long residentMegabytes(long pid) throws IOException {
    return RESIDENT
        .matcher(Files.readString(Path.of("/proc", Long.toString(pid), "status")))
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)) >> 10)
        .sum();
  }
}
