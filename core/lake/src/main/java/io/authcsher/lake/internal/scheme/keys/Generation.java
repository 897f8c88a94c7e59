package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** One set of a producer's root keys. Rotation adds the next, and each file names its own. */
public record Generation(int number, Secret mask, Secret mac, Secret storage) {
  public static final Codec<Generation> CODEC =
      Codec.object(
          (keys, out) ->
              out.put("number", INT, keys.number)
                  .put("mask", SECRET, keys.mask)
                  .put("mac", SECRET, keys.mac)
                  .put("storage", SECRET, keys.storage),
          in ->
              new Generation(
                  in.get("number", INT),
                  in.get("mask", SECRET),
                  in.get("mac", SECRET),
                  in.get("storage", SECRET)));

  public Generation {
    Stream.of(mask, mac, storage).forEach(Objects::requireNonNull);
  }

  public static Generation generate(int number) {
    return new Generation(number, Secret.generate(), Secret.generate(), Secret.generate());
  }

  public TableKeys forTable(UUID table) {
    return new TableKeys(mask.derive("table-mask", table), mac.derive("table-mac", table));
  }
}
