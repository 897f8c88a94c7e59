package io.authcsher.lake.internal.codec;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import org.jspecify.annotations.Nullable;

/** Collects the fields of a JSON object, in order. */
public final class FieldWriter {
  private final JsonObject json = new JsonObject();

  FieldWriter() {}

  public <T> FieldWriter put(String name, Codec<T> codec, T value) {
    json.add(name, codec.write(requireNonNull(value, name)));
    return this;
  }

  /** Leaves the field out if the value is null. */
  public <T> FieldWriter optional(String name, Codec<T> codec, @Nullable T value) {
    return value == null ? this : put(name, codec, value);
  }

  JsonObject json() {
    return json;
  }
}
