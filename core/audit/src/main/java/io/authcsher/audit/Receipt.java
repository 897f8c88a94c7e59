package io.authcsher.audit;

import io.authcsher.audit.internal.dataset.ReceiptFile;
import io.authcsher.lake.IntegrityException;

/** Holds a server's encrypted sums. Nothing in it is to be believed until it has been verified. */
public final class Receipt {

  final ReceiptFile file;

  Receipt(ReceiptFile file) {
    this.file = file;
  }

  /** Throws an {@link IntegrityException} if the bytes are damaged, or are something else. */
  public static Receipt fromBytes(byte[] bytes) {
    return new Receipt(ReceiptFile.read(bytes));
  }

  public byte[] toBytes() {
    return file.toBytes();
  }
}
