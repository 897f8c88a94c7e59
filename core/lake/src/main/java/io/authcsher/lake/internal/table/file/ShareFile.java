package io.authcsher.lake.internal.table.file;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/** The rows of a share file, each bit-packed in a chunk that only decrypts in its own place. */
public final class ShareFile {
  private final ShareLayout layout;
  private final ChunkCipher cipher;

  public ShareFile(ShareLayout layout, Secret storageKey) {
    this.layout = layout;
    this.cipher = layout.cipher(storageKey);
  }

  /** Gives the sink each row of one digit of one stripe, in order. */
  public interface RowSource {
    void rows(Stripe stripe, ShareLayout.Digit digit, BiConsumer<Integer, long[]> sink);
  }

  public byte[] encode(RowSource source) {
    ByteBuffer out =
        ByteBuffer.allocate(Math.toIntExact(layout.bytes())).put(Format.SHARES.prefix());
    for (int index = 0; index < layout.stripeCount(); index++) {
      Stripe stripe = layout.stripe(index);
      for (ShareLayout.Digit digit : layout.digits()) {
        source.rows(
            stripe,
            digit,
            (row, shares) ->
                out.put(
                    cipher.encrypt(
                        out.position(),
                        BitPacking.pack(shares, stripe.bits(row, digit.bits()) + 1))));
      }
    }
    return out.array();
  }

  /** Reads ahead by up to bufferBytes, so it is best asked for rows in order. */
  public Rows rows(Store table, int stripe, ShareLayout.Digit digit, int bufferBytes) {
    return new Rows(table, layout.stripe(stripe), digit, bufferBytes);
  }

  public final class Rows {
    private final Store table;
    private final Stripe stripe;
    private final int bits;
    private final int bufferBytes;
    private final long start;
    private final long end;
    private byte[] buffer = new byte[0];
    private long bufferStart;

    private Rows(Store table, Stripe stripe, ShareLayout.Digit digit, int bufferBytes) {
      this.table = table;
      this.stripe = stripe;
      this.bits = digit.bits();
      this.bufferBytes = bufferBytes;
      this.start = layout.offset(stripe.index(), layout.digits().indexOf(digit));
      this.end = start + ShareLayout.rowBytes(stripe, bits, 0, stripe.rows());
    }

    /** Returns the shares in the lanes that the row uses. */
    public long[] read(int row) {
      long position = start + ShareLayout.rowBytes(stripe, bits, 0, row);
      int length = ShareLayout.rowBytes(stripe, bits, row, row + 1);
      if (position < bufferStart || position + length > bufferStart + buffer.length) {
        fill(position, Math.min(end, position + Math.max(length, bufferBytes)));
      }
      int offset = (int) (position - bufferStart);
      if (offset + length > buffer.length) {
        throw damaged("is cut short");
      }
      byte[] packed =
          cipher
              .decrypt(position, buffer, offset, length)
              .orElseThrow(() -> damaged("is damaged, or was written with another storage key"));
      return BitPacking.unpack(packed, stripe.width(row), stripe.bits(row, bits) + 1);
    }

    private void fill(long from, long to) {
      bufferStart = from == Format.PREFIX_BYTES ? 0 : from;
      buffer =
          table
              .read(layout.name(), bufferStart, (int) (to - bufferStart))
              .orElseThrow(() -> damaged("is missing"));
      if (bufferStart == 0) {
        Format.SHARES.requirePrefix(buffer);
      }
    }

    private IntegrityException damaged(String how) {
      return new IntegrityException(
          "The table's file %s %s. Restore it from a backup.".formatted(layout.name(), how));
    }
  }
}
