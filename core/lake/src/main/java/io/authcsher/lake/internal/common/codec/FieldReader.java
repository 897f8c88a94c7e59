package io.authcsher.lake.internal.common.codec;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a JSON object by name. Fields that nobody asks for are ignored. */
public final class FieldReader {
  private static final int MAX_FIELDS = 256;

  private final Map<String, JsonSpan> fields = new HashMap<>();

  FieldReader(JsonSpan object) {
    object.forEachField(
        (name, value) -> {
          if (fields.put(name, value) != null || fields.size() > MAX_FIELDS) {
            throw new IllegalArgumentException("an object repeats a field, or has too many");
          }
        });
  }

  public boolean has(String name) {
    JsonSpan field = fields.get(name);
    return field != null && !field.isNull();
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
    JsonSpan field = fields.get(name);
    return field == null || field.isNull() ? null : codec.read(field);
  }

  /** Reads a field that an older version did not write. */
  public <T> T getOrDefault(String name, Codec<T> codec, T absent) {
    T value = optional(name, codec);
    return value == null ? absent : value;
  }
}
