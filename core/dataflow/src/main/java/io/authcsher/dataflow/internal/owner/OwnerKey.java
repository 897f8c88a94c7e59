package io.authcsher.dataflow.internal.owner;

import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.trusted.Checker;
import io.authcsher.dataflow.internal.trusted.Ledger;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.home.Companion;
import java.nio.file.Path;

/** Holds the one secret that all of an owner's programs derive their keys from. */
public record OwnerKey(Secret dataflow) {
  public static final Codec<OwnerKey> CODEC =
      SECRET.inField("dataflow").as(OwnerKey::new, OwnerKey::dataflow);

  public OwnerKey {
    requireNonNull(dataflow);
  }

  public static OwnerKey load(Path file) {
    return Companion.DATAFLOW.readKey(file, CODEC);
  }

  /** Returns a module whose ledger is a folder beside the key's file. */
  public static Checker moduleFor(Path file) {
    return new Checker(
        load(file).dataflow(),
        Ledger.in(new LocalStore(file.resolveSibling(file.getFileName() + ".runs"))));
  }
}
