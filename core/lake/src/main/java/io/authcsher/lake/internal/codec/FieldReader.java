package io.authcsher.lake.internal.codec;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a JSON object by name. Fields that nobody asks for are ignored. */
public final class FieldReader {
  private final JsonObject json;

  FieldReader(JsonObject json) {
    this.json = json;
  }

  public <T> T get(String name, Codec<T> codec) {
    T value = optional(name, codec);
    if (value == null) {
      throw new IllegalArgumentException("the field " + name + " is missing");
    }
    return value;
  }

  /** Returns null if the field is left out or is JSON's null. */
  public <T> @Nullable T optional(String name, Codec<T> codec) {
    JsonElement field = json.get(name);
    return field == null || field.isJsonNull() ? null : codec.read(field);
  }

  /** Reads a field that an older version did not write. */
  public <T> T getOrDefault(String name, Codec<T> codec, T absent) {
    T value = optional(name, codec);
    return value == null ? absent : value;
  }
}
