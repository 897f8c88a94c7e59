package io.authcsher.lake.internal.producer.files;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.ProducerKeys;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeSharer;
import io.authcsher.lake.internal.table.RecordReader;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;

/** A producer's own digits. None leaves a stripe before its tags have matched. */
public record VerifiedDigits(ProducerKeys keys) implements RecordReader.DigitSource {
  @Override
  public boolean isOwn(DataFile file) {
    return file.producer().equals(keys.name());
  }

  @Override
  public void requireReadable(DataFile file) {
    if (!isOwn(file)) {
      throw new DeniedException(
          "The table holds records of producer %s, which only that producer can read in the clear."
              .formatted(quote(file.producer())));
    }
  }

  @Override
  public int[] digits(
      Store table, DataFile file, ShareLayout layout, Stripe stripe, ShareLayout.Digit digit) {
    Generation roots = keys.generation(file.generation());
    return new StripeSharer(
            file.keys(roots.forTable(layout.table()), stripe, digit.id()), stripe, digit.bits())
        .recover(
            new ShareFile(layout, roots.storage())
                    .rows(table, stripe.index(), digit, RecordReader.BUFFER_BYTES)
                ::read)
        .orElseThrow(
            () ->
                new IntegrityException(
                    "The shares in %s do not match their tags: someone with the storage key has changed them. Restore the file from a backup, and replace the keeper."
                        .formatted(layout.name())));
  }
}
