package io.authcsher.lake.internal.home;

import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;

/**
 * Rewrites a share so that its file still decrypts, as a cheating keeper could with its own key.
 * The demo and the tests use it to show that such a keeper is caught.
 */
public final class ShareForgery {
  private static final int BUFFER_BYTES = 8 << 20;

  private ShareForgery() {}

  public static void changeOneValue(Wiring keeper, Snapshot table, int column) {
    ShareLayout layout = table.files().get(0).layout(table.tableId(), table.schema());
    ShareFile file =
        new ShareFile(
            layout, keeper.keeperKeys().storageKeyOf(layout.producer(), layout.generation()));
    Store store = keeper.stores().at(table.location());
    byte[] forged =
        file.encode(
            (stripe, digit, sink) -> {
              ShareFile.Rows rows = file.rows(store, stripe.index(), digit, BUFFER_BYTES);
              for (int row = 0; row < stripe.rows(); row++) {
                long[] shares = rows.read(row);
                if (stripe.index() == 0 && row == 0 && digit.id().equals(new DigitId(column, 0))) {
                  shares[0] ^= 1L << (digit.bits() - 1);
                }
                sink.accept(row, shares);
              }
            });
    store.delete(layout.name());
    store.create(layout.name(), forged);
  }
}
