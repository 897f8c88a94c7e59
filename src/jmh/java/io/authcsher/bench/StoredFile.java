package io.authcsher.bench;

import io.authcsher.he.PublicKey;
import io.authcsher.lake.Home;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One file of random values, and all that each step of storing and retrieving it starts from. */
final class StoredFile {
  static final int VALUES = 1 << 20;

  final Wiring wiring;
  final Snapshot table;
  final DataFile file;
  final ShareLayout layout;
  final Target target;
  final PublicKey key;

  private final Generation roots;

  StoredFile(Settings settings, boolean batched) {
    ScratchLake.write(
        Home.open(Path.of(settings.folder())),
        VALUES,
        Map.of("batched", Boolean.toString(batched)),
        false);
    this.wiring = new Wiring(settings);
    this.table = wiring.producerLog().read(wiring.locate(ScratchLake.TABLE));
    this.file = table.files().get(0);
    this.layout = file.layout(table.table().id(), table.schema());
    this.roots = wiring.producerKeys().current();
    this.target =
        wiring
            .tableReader()
            .plan(
                table,
                table.files(),
                ReadOptions.parse(Map.of("depth", "0", "precision", "approximate")),
                List.of(0))
            .parts()
            .get(0)
            .target();
    this.key =
        wiring.registry(Role.CONSUMER).applications().publicKey(target.application(), target.key());
    if (file.records() != VALUES) {
      throw new IllegalStateException("the values must be in one file");
    }
  }

  Store store() {
    return wiring.stores().at(table.location());
  }

  ShareFile shares() {
    return new ShareFile(layout, roots.storage());
  }

  StripeKeys keys(Stripe stripe) {
    return file.keys(roots.forTable(layout.table()), stripe, new DigitId(0, 0));
  }

  List<PassRequest> passes() {
    return file.stripes().stream()
        .map(
            stripe ->
                new PassRequest(
                    table.location(),
                    target,
                    List.of(layout),
                    List.of(new Run(0, stripe.index(), 0, stripe.lanes())),
                    List.of(new DigitId(0, 0)),
                    0,
                    UUID.randomUUID()))
        .toList();
  }

  /** Returns the bytes that the keeper sent. */
  long receiveAll(Keeper keeper) throws IOException {
    byte[] pair = new byte[2 * key.context().wireBytes(target.limbs())];
    long bytes = 0;
    for (PassRequest request : passes()) {
      try (InputStream in = keeper.pass(request)) {
        for (int count; (count = in.read(pair)) >= 0; ) {
          bytes += count;
        }
      }
    }
    return bytes;
  }
}
