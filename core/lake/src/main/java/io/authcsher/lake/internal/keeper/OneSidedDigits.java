package io.authcsher.lake.internal.keeper;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.KeeperKeys;
import io.authcsher.lake.internal.scheme.keys.MaskKeys;
import io.authcsher.lake.internal.scheme.shares.Sharing;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.WordStream;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;

/**
 * Reads a one-sided table with the keeper's keys. The keeper has no MAC key, so it can neither
 * check nor forge a tag.
 */
public record OneSidedDigits(KeeperKeys keys) implements RecordReader.DigitSource {
  @Override
  public boolean isOwn(DataFile file) {
    return true;
  }

  @Override
  public void requireReadable(DataFile file) {
    if (file.maskKey() == null) {
      throw new DeniedException(
          "A keeper can read only a table that was created with the option 'oneSided'.");
    }
  }

  @Override
  public int[] digits(
      Store table, DataFile file, ShareLayout layout, Stripe stripe, ShareLayout.Digit digit) {
    Secret storage = keys.storageKeyOf(file.producer(), file.generation());
    Secret mask = MaskKeys.unwrap(storage, file.id(), requireNonNull(file.maskKey()));
    WordStream masks =
        WordStream.dataMasks(mask, file.id(), stripe, digit.id().column(), digit.id().digit());
    ShareFile.Rows rows =
        new ShareFile(layout, storage)
            .rows(table, stripe.index(), digit, RecordReader.BUFFER_BYTES);
    int[] digits = new int[stripe.records()];
    for (int row = 0; row < stripe.depth(); row++) {
      long[] shares = rows.read(row);
      long[] words = masks.words(row, 0, shares.length);
      for (int lane = 0; lane < shares.length; lane++) {
        digits[row * stripe.lanes() + lane] =
            (int) Sharing.recover(shares[lane], words[lane], digit.bits());
      }
    }
    return digits;
  }
}
