package io.authcsher.lake.internal.protocol.wire;

import java.io.FilterInputStream;
import java.io.IOException;
import java.net.HttpURLConnection;

/**
 * A reply's body. HttpURLConnection takes one that a dying server cut short for complete, which
 * would look like damage.
 */
final class WholeReply extends FilterInputStream {
  private long missing;

  WholeReply(HttpURLConnection connection) throws IOException {
    super(connection.getInputStream());
    this.missing = connection.getContentLengthLong();
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int most) throws IOException {
    int count = in.read(bytes, offset, most);
    if (count < 0 && missing > 0) {
      throw new IOException("its reply broke off");
    }
    missing -= Math.max(0, count);
    return count;
  }
}
