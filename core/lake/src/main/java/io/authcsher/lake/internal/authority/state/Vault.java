package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** Producers' root keys, which are made here and stored only under a master key. */
record Vault(Store store, Keyring keyring) {
  private static final int MAX_GENERATIONS = 1000;

  private record Stored(int master, UUID salt, byte[] keys) {
    static final Codec<Stored> CODEC =
        Codec.object(
            (stored, out) ->
                out.put("master", INT, stored.master)
                    .put("salt", ID, stored.salt)
                    .put("keys", BYTES, stored.keys),
            in -> new Stored(in.get("master", INT), in.get("salt", ID), in.get("keys", BYTES)));

    Stored {
      requireNonNull(salt);
      requireNonNull(keys);
      if (master < 0) {
        throw new IllegalArgumentException("no such master key");
      }
    }
  }

  List<Generation> all(String producer) {
    return IntStream.range(0, (int) ledger(producer).size(0))
        .mapToObj(number -> get(producer, number))
        .toList();
  }

  Generation get(String producer, int number) {
    Stored stored =
        ledger(producer).at(number).orElseThrow(() -> ProducerKeys.unknown(producer, number));
    byte[] plain =
        cipher(producer, number, stored.master(), stored.salt())
            .decrypt(0, stored.keys(), 0, stored.keys().length)
            .orElseThrow(Format.RECORD::damaged);
    return Format.RECORD.readJson(plain, Generation.CODEC);
  }

  void add(String producer, int number) {
    if (number < 0 || number > ledger(producer).size(0) || number >= MAX_GENERATIONS) {
      throw new InvalidInputException(
          "Generations of keys are added in order, and a producer has at most 1000.");
    }
    int master = keyring.newest();
    UUID salt = RandomIds.next();
    ledger(producer)
        .create(
            number,
            new Stored(
                master,
                salt,
                cipher(producer, number, master, salt)
                    .encrypt(0, Generation.CODEC.toBytes(Generation.generate(number)))));
  }

  private ChunkCipher cipher(String producer, int number, int master, UUID salt) {
    return new ChunkCipher(keyring.master(master).derive("vault", producer, number, salt));
  }

  private Ledger<Stored> ledger(String producer) {
    return new Ledger<>(store, "secrets/" + Names.require(producer), Stored.CODEC);
  }
}
