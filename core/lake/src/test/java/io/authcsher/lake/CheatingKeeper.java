package io.authcsher.lake;

import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Request;
import io.authcsher.lake.internal.protocol.wire.Target;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** An honest keeper, until a test overrides a part of it. */
public class CheatingKeeper implements Keeper {
  public final Keeper honest;
  final PublicKey key;

  public CheatingKeeper(TestLake lake) {
    this.honest = lake.wiring.localKeeper();
    this.key = lake.publicKey();
  }

  public static Keeper forging(
      TestLake lake, BiConsumer<PassRequest, List<WireCiphertext>> forgery) {
    return new CheatingKeeper(lake) {
      @Override
      public InputStream pass(PassRequest request) throws IOException {
        List<WireCiphertext> wire = ciphertexts(request);
        forgery.accept(request, wire);
        return reply(request, wire);
      }
    };
  }

  public static Keeper forgingArranged(
      TestLake lake, BiConsumer<ArrangedRequest, List<WireCiphertext>> forgery) {
    return new CheatingKeeper(lake) {
      @Override
      public InputStream arrangedPass(ArrangedRequest request) throws IOException {
        List<WireCiphertext> wire = ciphertexts(request);
        forgery.accept(request, wire);
        return reply(request, wire);
      }
    };
  }

  @Override
  public InputStream arrangedPass(ArrangedRequest request) throws IOException {
    return honest.arrangedPass(request);
  }

  @Override
  public Optional<byte[]> read(Location table, String name, long offset, int length) {
    return honest.read(table, name, offset, length);
  }

  @Override
  public InputStream pass(PassRequest request) throws IOException {
    return honest.pass(request);
  }

  protected List<WireCiphertext> ciphertexts(Request request) throws IOException {
    List<WireCiphertext> wire = new ArrayList<>();
    try (InputStream in = request.sendTo(honest)) {
      in.skipNBytes(request.streamHeader().length);
      for (int i = 2 * request.firstPair(); i < 2 * request.pairs(); i++) {
        Target target = request.targetOf(i / 2);
        int limbs = target.limbs();
        wire.add(
            new WireCiphertext(
                key, limbs, target.modulus(), in.readNBytes(key.context().wireBytes(limbs))));
      }
    }
    return wire;
  }

  public static InputStream reply(Request request, List<WireCiphertext> wire) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(request.streamHeader());
    wire.forEach(ciphertext -> bytes.writeBytes(ciphertext.bytes()));
    return new ByteArrayInputStream(bytes.toByteArray());
  }
}
