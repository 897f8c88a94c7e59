package io.authcsher.lake.internal.api;

import io.authcsher.lake.Encrypted;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;

/** Wraps a value, whose structure programs must not rely on. */
public final class EncryptedValue implements Encrypted {
  private final Value value;

  public EncryptedValue(Value value) {
    this.value = value;
  }

  /** Returns the value inside. A program's own wrapper is read from its bytes. */
  public static Value valueOf(Encrypted encrypted) {
    return encrypted instanceof EncryptedValue ours
        ? ours.value
        : ValueCodec.read(encrypted.toBytes());
  }

  @Override
  public byte[] toBytes() {
    return ValueCodec.write(value);
  }
}
