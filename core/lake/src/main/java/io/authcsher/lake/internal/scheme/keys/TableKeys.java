package io.authcsher.lake.internal.scheme.keys;

import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Secret;

/** One producer's keys for one table. Pads come from the first, and tags from the second. */
public record TableKeys(Secret mask, Secret mac) {
  public static final Codec<TableKeys> CODEC =
      Codec.object(
          (keys, out) -> out.put("mask", SECRET, keys.mask).put("mac", SECRET, keys.mac),
          in -> new TableKeys(in.get("mask", SECRET), in.get("mac", SECRET)));

  public TableKeys {
    requireNonNull(mask);
    requireNonNull(mac);
  }

  /**
   * Returns the keys of files whose mask key the keeper gets, which must tell it nothing of any
   * other files.
   */
  public TableKeys oneSided() {
    return new TableKeys(mask.derive("one-sided"), mac);
  }
}
