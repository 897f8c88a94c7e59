package io.authcsher.lake.internal.protocol.result;

import io.authcsher.lake.AuthCsherException;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/** Pieces in a temporary file, so that the heap does not limit a result. */
public final class Spool implements AutoCloseable {
  private final FileChannel file;
  private final List<Long> ends = new ArrayList<>(List.of(0L));

  public Spool() {
    try {
      this.file =
          FileChannel.open(
              Files.createTempFile("authcsher-", ".result"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void add(byte[] piece) {
    try {
      Channels.newOutputStream(file.position(ends.get(size()))).write(piece);
    } catch (IOException e) {
      throw failure(e);
    }
    ends.add(ends.get(size()) + piece.length);
  }

  public int size() {
    return ends.size() - 1;
  }

  public byte[] read(int index) {
    byte[] piece = new byte[(int) (ends.get(index + 1) - ends.get(index))];
    try {
      new DataInputStream(Channels.newInputStream(file.position(ends.get(index)))).readFully(piece);
    } catch (IOException e) {
      throw failure(e);
    }
    return piece;
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static AuthCsherException failure(IOException cause) {
    return new AuthCsherException(
        "Could not keep the signed result in a temporary file (%s). Free some space, or point java.io.tmpdir elsewhere."
            .formatted(cause),
        cause);
  }
}
