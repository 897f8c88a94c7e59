package io.authcsher.fuzz;

import io.authcsher.he.Context;
import io.authcsher.he.Fold;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.Answer;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultFile;
import io.authcsher.lake.internal.protocol.seal.Envelope;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.seal.SealStore;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.Bounds;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Truth;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** An application with a real key, whose consumer signs and encrypts whatever it is given. */
final class Recipient {
  static final SecretKey SECRET = secretKey();

  /** This encrypts zero without noise, and so decrypts in every scheme. */
  static final byte[] ZERO = SECRET.newPublicKey().encrypt(0).multiply(0).toBytes();

  static final Lineage LINEAGE = new Lineage(Parties.NAME, Parties.KEY, false, Set.of());
  static final EncryptedVector TERM =
      new EncryptedVector(new Bounds(1, -1, 1, 1e-6, 1e-6, Truth.of(0, 2)), List.of(ZERO));
  static final BlockValue BLOCK =
      new BlockValue(LINEAGE, "records", BitSet.valueOf(new byte[] {7}), TERM, TERM);

  private final Registry registry = new Parties().registry(Role.APPLICATION);
  private final SealStore seals = new SealStore(new MemoryStore(), registry);

  static byte[] seal(Seal header) {
    return Format.SEAL.encode(
        Seal.CODEC,
        header,
        Collections.nCopies(Fold.RANGE_SUMS + header.residuals().count(), ZERO));
  }

  static byte[] keyFile() {
    return Format.KEYS.encodeWithChecksum(
        Codecs.SECRET.inField("wrapping"), Parties.WRAPPING, List.of(SECRET.toBytes()));
  }

  Format.Message<Seal> readSeal(byte[] seal) {
    seals.store().create(Samples.SEAL.id() + ".seal", envelope(seal));
    return seals.read(Parties.NAME, Parties.WRAPPING, Samples.SEAL.id());
  }

  Received readResult(byte[] content, UnaryOperator<byte[]> onTheWay) {
    byte[] file =
        Frames.withChecksum(
            Frames.message(
                Format.RESULT,
                Map.of("application", Parties.NAME, "key", Parties.KEY),
                envelope(content)));
    return new ResultFile(new MemoryStore(Map.of("result.sealed", onTheWay.apply(file))), registry)
        .read(Parties.NAME, key -> Parties.WRAPPING);
  }

  Opener opener(Path folder) throws IOException {
    Files.write(folder.resolve(Parties.KEY + ".secret"), keyFile());
    return new Opener(Parties.NAME, new ApplicationKeys(folder), registry.retirements(), seals);
  }

  Answer open(Path folder, Value value) throws IOException {
    return opener(folder).open(List.of(value)).get(0);
  }

  private byte[] envelope(byte[] content) {
    return new Envelope(registry)
        .close(Parties.signer(Role.CONSUMER), Parties.NAME, Parties.KEY, content);
  }

  /** Returns the secret key, under the id that the authority knows. */
  private static SecretKey secretKey() {
    int idOffset = 15;
    byte[] bytes = SecretKey.generate(Context.of(14, 2)).toBytes();
    ByteBuffer.wrap(bytes)
        .position(idOffset)
        .putLong(Parties.KEY.getMostSignificantBits())
        .putLong(Parties.KEY.getLeastSignificantBits());
    return SecretKey.read(bytes);
  }
}
