package io.authcsher.lake.internal.application;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.protocol.result.Spool;
import java.nio.ByteBuffer;

/** Keeps bytes on disk while a result is opened, under a key that only this object has. */
final class Scratch implements AutoCloseable {
  private final ChunkCipher cipher = new ChunkCipher(Secret.generate());
  private final Spool spool = new Spool();

  /** Returns the number under which the bytes are kept. */
  int put(byte[] bytes) {
    int number = spool.size();
    spool.add(cipher.encrypt(number, bytes));
    return number;
  }

  ByteBuffer get(int number) {
    byte[] stored = spool.read(number);
    return ByteBuffer.wrap(
        cipher
            .decrypt(number, stored, 0, stored.length)
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "A temporary file changed while the result was opened. Open it again.")));
  }

  @Override
  public void close() {
    spool.close();
  }
}
