package io.authcsher.lake.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * The JSON form of a value. Every name in it is written out as a literal, so renaming something in
 * Java never changes a format. {@link Codecs} has the plain values and collections.
 *
 * <p>Reading malformed JSON throws some {@link RuntimeException}, whose message may quote the
 * input. {@link Format} replaces it with one that is safe to show.
 */
public final class Codec<T> {
  private final Function<T, JsonElement> writer;
  private final Function<JsonElement, T> reader;

  private Codec(Function<T, JsonElement> writer, Function<JsonElement, T> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  public static <T> Codec<T> of(Function<T, JsonElement> writer, Function<JsonElement, T> reader) {
    return new Codec<>(writer, reader);
  }

  /** Returns the codec of an object whose fields appear in the order that the writer puts them. */
  public static <T> Codec<T> object(
      BiConsumer<T, FieldWriter> writer, Function<FieldReader, T> reader) {
    return of(
        value -> {
          FieldWriter fields = new FieldWriter();
          writer.accept(value, fields);
          return fields.json();
        },
        json -> reader.apply(new FieldReader(json.getAsJsonObject())));
  }

  /** Returns the codec of another type, which is stored as this one. */
  public <U> Codec<U> as(Function<T, U> fromStored, Function<U, T> toStored) {
    return of(value -> write(toStored.apply(value)), json -> fromStored.apply(read(json)));
  }

  public JsonElement write(T value) {
    return writer.apply(value);
  }

  public T read(JsonElement json) {
    return reader.apply(json);
  }

  public String toText(T value) {
    return Json.write(write(value));
  }

  public T fromText(String json) {
    return read(Json.read(json, JsonElement.class));
  }

  public byte[] toBytes(T value) {
    return toText(value).getBytes(UTF_8);
  }

  public T fromBytes(byte[] json) {
    return fromText(new String(json, UTF_8));
  }
}
