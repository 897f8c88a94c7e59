package io.authcsher.bench;

import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** The steps in that table that cross a socket. The servers' CPU time counts too. */
@Warmup(iterations = 2, time = 4)
@Measurement(iterations = 1, time = 4)
@OperationsPerInvocation(StoredFile.VALUES)
@SuppressWarnings("NullAway.Init") // JMH calls the setup
public class Transfers extends PerValue {
  @Param({"batched", "unbatched"})
  public String mode = "";

  private Servers servers;
  private StoredFile stored;
  private byte[] bytes;
  private @Nullable Keeper keeper;

  @Setup
  public void write() throws IOException, InterruptedException {
    servers = new Servers();
    stored = new StoredFile(servers.settings(), mode.equals("batched"));
    bytes = download();
  }

  @Benchmark
  public void upload() {
    String name = UUID.randomUUID().toString();
    stored.store().createFresh(name, bytes);
    stored.store().delete(name);
  }

  @Benchmark
  public byte[] download() {
    return stored.store().read(stored.layout.name(), 0, Integer.MAX_VALUE).orElseThrow();
  }

  /** Downloading, encrypting and sending. Less the first two, it is the paper's communication. */
  @Benchmark
  public long serve() throws IOException {
    if (keeper == null) {
      keeper =
          new Wiring(servers.settings().with("keeper", servers.startKeeper(false).url()))
              .tableReader()
              .keeper();
    }
    return stored.receiveAll(keeper);
  }
}
