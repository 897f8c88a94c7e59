package io.authcsher.lake.internal.api;

import io.authcsher.lake.Encrypted;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;

/** Wraps a value, whose structure programs must not rely on. */
public final class EncryptedValue extends Encrypted {
  private final Value value;

  public EncryptedValue(Value value) {
    this.value = value;
  }

  public static Value valueOf(Encrypted encrypted) {
    return ((EncryptedValue) encrypted).value;
  }

  @Override
  public byte[] toBytes() {
    return ValueCodec.write(value);
  }
}
