package io.authcsher.bench;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Request;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.IntStream;

/** Answers every request with copies of one real pair, so that only the consumer works. */
final class ReplayingKeeper implements Keeper {
  private final Keeper real;
  private final byte[] pair;

  ReplayingKeeper(StoredFile stored) throws IOException {
    this.real = stored.wiring.localKeeper();
    PassRequest request = stored.passes().get(0);
    try (InputStream in = real.pass(request)) {
      in.skipNBytes(request.streamHeader().length);
      this.pair = in.readNBytes(2 * stored.key.context().wireBytes(stored.target.limbs()));
    }
  }

  @Override
  public Optional<byte[]> read(Location table, String name, long offset, int length) {
    return real.read(table, name, offset, length);
  }

  @Override
  public InputStream pass(PassRequest request) {
    return copies(request);
  }

  @Override
  public InputStream arrangedPass(ArrangedRequest request) {
    return copies(request);
  }

  private InputStream copies(Request request) {
    return new SequenceInputStream(
        Collections.enumeration(
            IntStream.rangeClosed(0, request.pairs())
                .mapToObj(at -> new ByteArrayInputStream(at == 0 ? request.streamHeader() : pair))
                .toList()));
  }
}
