package io.authcsher.bench;

import io.authcsher.he.Ciphertext;
import io.authcsher.lake.Answer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.consumer.Scan;
import io.authcsher.lake.internal.consumer.ScanPlan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.scheme.shares.StripeSharer;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The steps in Table 4 of Akavia, Goldenberg, Oren and Vald that need no server. */
@Warmup(iterations = 1, time = 3)
@Measurement(iterations = 1, time = 2)
@OperationsPerInvocation(StoredFile.VALUES)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Steps extends PerValue {
  @Param({"batched", "unbatched"})
  public String mode = "";

  private final int[] digits = new Random(1).ints(StoredFile.VALUES).toArray();
  private ScratchLake lake;
  private StoredFile stored;
  private Ciphertext ciphertext;
  private byte[] serialized;
  private int ciphertexts;
  private Keeper replaying;
  private Encrypted sum;

  @Setup
  public void write() throws IOException {
    lake = new ScratchLake();
    lake.home().addKey("default", 0);
    stored = new StoredFile(lake.settings(), mode.equals("batched"));
    ciphertext = stored.key.encrypt(new double[] {1});
    serialized = ciphertext.toBytes();
    ciphertexts = 2 * stored.passes().stream().mapToInt(PassRequest::pairs).sum();
    replaying = new ReplayingKeeper(stored);
    sum = lake.sum(Map.of("view", "sums", "depth", "0", "precision", "approximate"));
  }

  @TearDown
  public void delete() throws IOException {
    lake.close();
  }

  /** This includes the file's packing and its AES-GCM. */
  @Benchmark
  public byte[] shareAndTag() {
    return stored
        .shares()
        .encode(
            (stripe, digit, sink) ->
                new StripeSharer(stored.keys(stripe), stripe, digit.bits()).share(digits, sink));
  }

  /** Runs from a local file to the wire format, which the kernels write as they go. */
  @Benchmark
  public long encrypt() throws IOException {
    return stored.receiveAll(stored.wiring.localKeeper());
  }

  /** This and the next are part of other steps. Alone they also copy into new memory. */
  @Benchmark
  public void serialize(Blackhole sink) {
    for (int i = 0; i < ciphertexts; i++) {
      sink.consume(ciphertext.toBytes());
    }
  }

  @Benchmark
  public void deserialize() {
    for (int i = 0; i < ciphertexts; i++) {
      Ciphertext.read(stored.key, serialized).close();
    }
  }

  @Benchmark
  public void derive(Blackhole sink) {
    for (Stripe stripe : stored.file.stripes()) {
      StripeKeys keys = stored.keys(stripe);
      for (int row = 0; row < stripe.rows(); row++) {
        sink.consume(keys.masks(row, 0, stripe.lanes()));
      }
      for (int repetition = 0; repetition < stripe.tags().repetitions(); repetition++) {
        sink.consume(
            keys.hashKeys(repetition, 0, stripe.depth() > 1 ? stripe.depth() : stripe.lanes()));
      }
    }
  }

  /** The whole consumer, with deserializing, deriving and storing its seals. */
  @Benchmark
  public void reconstructAndVerify(Blackhole sink) {
    TableReader reader = stored.wiring.tableReader(replaying);
    List<DataFile> files = stored.table.files();
    ScanPlan plan =
        reader.plan(
            stored.table,
            files,
            ReadOptions.parse(Map.of("view", "sums", "depth", "0", "precision", "approximate")),
            List.of(0));
    try (Scan scan = reader.scan(plan, files, RecordFilter.ALL, new ScanMeter())) {
      sink.consume(scan.next());
    }
  }

  /** The application's check of the seals, where the paper sums squared differences. */
  @Benchmark
  public Answer open() {
    return lake.home().application("default").open(sum);
  }
}
