package io.authcsher.fuzz;

import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.table.log.Checkpoint;
import io.authcsher.lake.internal.table.log.Commit;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.log.TableLog;

/** A table whose enrolled producer signs whatever it is given. */
final class SignedLog {
  final Parties parties = new Parties();
  private final MemoryStore store = new MemoryStore();
  private long version;

  /** Returns its hash. */
  String commit(byte[] commit) {
    byte[] signed = Signed.sign(Parties.signer(Role.PRODUCER), commit);
    String hash = Sha256.hex(signed);
    store.create(Commit.name(version++, hash), signed);
    parties.as(Role.PRODUCER).advance(signed);
    return hash;
  }

  /** Starts the table, and returns a second commit that vouches for the listing. */
  byte[] checkpointOf(byte[] listing) {
    Checkpoint.Part part = Samples.partOf(listing);
    store.create(part.name(), listing);
    return Samples.secondCommit(commit(Samples.firstCommit()), part);
  }

  Snapshot read() {
    return new TableLog(
            parties.registry(Role.KEEPER),
            (table, name, offset, length) -> store.read(name, offset, length))
        .read(Samples.TABLE);
  }
}
