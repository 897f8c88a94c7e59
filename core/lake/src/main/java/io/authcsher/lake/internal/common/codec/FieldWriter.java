package io.authcsher.lake.internal.common.codec;

import static java.util.Objects.requireNonNull;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a JSON object, in order. */
public final class FieldWriter {
  private final JsonWriter out;

  FieldWriter(JsonWriter out) {
    this.out = out;
  }

  public <T> FieldWriter put(String name, Codec<T> codec, T value) {
    try {
      codec.write(out.name(name), requireNonNull(value, name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  /** Leaves the field out if the value is null. */
  public <T> FieldWriter optional(String name, Codec<T> codec, @Nullable T value) {
    return value == null ? this : put(name, codec, value);
  }
}
