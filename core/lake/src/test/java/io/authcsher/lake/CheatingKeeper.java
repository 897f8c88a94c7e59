package io.authcsher.lake;

import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.store.Location;
import io.authcsher.lake.internal.wire.ArrangedRequest;
import io.authcsher.lake.internal.wire.Keeper;
import io.authcsher.lake.internal.wire.PassRequest;
import io.authcsher.lake.internal.wire.Request;
import io.authcsher.lake.internal.wire.Target;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** An honest keeper, until a test overrides a part of it. */
class CheatingKeeper implements Keeper {
  final Keeper honest;
  final PublicKey key;

  CheatingKeeper(TestLake lake) {
    this.honest = lake.wiring.localKeeper();
    this.key = lake.publicKey();
  }

  static Keeper forging(TestLake lake, BiConsumer<PassRequest, List<WireCiphertext>> forgery) {
    return new CheatingKeeper(lake) {
      @Override
      public InputStream pass(PassRequest request) throws IOException {
        List<WireCiphertext> wire = ciphertexts(request);
        forgery.accept(request, wire);
        return reply(request, wire);
      }
    };
  }

  static Keeper forgingArranged(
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

  List<WireCiphertext> ciphertexts(Request request) throws IOException {
    int limbs = request.target().limbs();
    List<WireCiphertext> wire = new ArrayList<>();
    try (InputStream in = request.sendTo(honest)) {
      in.skipNBytes(request.streamHeader().length);
      for (int i = 2 * request.firstPair(); i < 2 * request.pairs(); i++) {
        Target target =
            request instanceof ArrangedRequest arranged
                ? arranged.targetOf(i / 2)
                : request.target();
        wire.add(
            new WireCiphertext(
                key, limbs, target.modulus(), in.readNBytes(key.context().wireBytes(limbs))));
      }
    }
    return wire;
  }

  static InputStream reply(Request request, List<WireCiphertext> wire) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.writeBytes(request.streamHeader());
    wire.forEach(ciphertext -> bytes.writeBytes(ciphertext.bytes()));
    return new ByteArrayInputStream(bytes.toByteArray());
  }
}
