package io.authcsher.he;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;

/** Every serialized key and ciphertext starts with this header. */
record Header(int ringBits, int limbs, long fingerprint, UUID keyId, ByteBuffer fields) {
  static final int BYTES = 48;
  private static final byte VERSION = 1;

  /** Fills in the common part, and returns the place for the type's own fields. */
  static ByteBuffer write(byte[] bytes, String magic, Handle handle) {
    Context context = handle.context();
    return ByteBuffer.wrap(bytes)
        .put(magic.getBytes(US_ASCII))
        .put(VERSION)
        .put((byte) context.ringBits())
        .put((byte) context.limbs())
        .putLong(context.fingerprint())
        .putLong(handle.keyId().getMostSignificantBits())
        .putLong(handle.keyId().getLeastSignificantBits());
  }

  static Header read(byte[] bytes, String magic, String kind) {
    int length = magic.length();
    if (bytes.length < BYTES
        || !Arrays.equals(bytes, 0, length, magic.getBytes(US_ASCII), 0, length)) {
      throw new MalformedDataException("the bytes are not a " + kind);
    }
    ByteBuffer in = ByteBuffer.wrap(bytes).position(length);
    if (in.get() != VERSION) {
      throw new MalformedDataException(
          "the " + kind + " is of a version that this release cannot read");
    }
    return new Header(in.get(), in.get(), in.getLong(), new UUID(in.getLong(), in.getLong()), in);
  }

  /**
   * Returns the context that the header names. A large one takes seconds to make and is never
   * freed, so enough bytes must follow the header.
   */
  Context context() {
    if (fields.capacity() < Math.scalb((double) limbs, ringBits)) {
      throw new MalformedDataException("the key's length is too small for its parameters");
    }
    Context context;
    try {
      context = Context.of(ringBits, limbs);
    } catch (IllegalArgumentException e) {
      throw new MalformedDataException("the key has impossible parameters: " + e.getMessage());
    }
    requireContext(context);
    return context;
  }

  void requireContext(Context context) {
    if (ringBits != context.ringBits()
        || limbs != context.limbs()
        || fingerprint != context.fingerprint()) {
      throw new MalformedDataException("the bytes were made with other parameters");
    }
  }
}
