package io.authcsher.lake.internal.common.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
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
  interface Writer<T> {
    void write(JsonWriter out, T value) throws IOException;
  }

  private final Writer<T> writer;
  private final Function<JsonSpan, T> reader;

  Codec(Writer<T> writer, Function<JsonSpan, T> reader) {
    this.writer = writer;
    this.reader = reader;
  }

  /** Returns a codec that works on a tree, which takes far more memory than the other kinds. */
  public static <T> Codec<T> of(Function<T, JsonElement> writer, Function<JsonElement, T> reader) {
    return new Codec<>(
        (out, value) -> out.jsonValue(Json.write(writer.apply(value))),
        json -> reader.apply(Json.read(json.source(), JsonElement.class)));
  }

  /** Returns the codec of an object whose fields appear in the order that the writer puts them. */
  public static <T> Codec<T> object(
      BiConsumer<T, FieldWriter> writer, Function<FieldReader, T> reader) {
    return new Codec<>(
        (out, value) -> {
          writer.accept(value, new FieldWriter(out.beginObject()));
          out.endObject();
        },
        json -> reader.apply(new FieldReader(json)));
  }

  /** Returns a codec that reads some fields of an object which another codec writes. */
  public static <T> Codec<T> readOnly(Function<FieldReader, T> reader) {
    return object(
        (value, out) -> {
          throw new UnsupportedOperationException("this codec only reads");
        },
        reader);
  }

  /** Returns the codec of an object that holds a value of this type as its only field. */
  public Codec<T> inField(String name) {
    return object((value, out) -> out.put(name, this, value), in -> in.get(name, this));
  }

  /** Returns the codec of another type, which is stored as this one. */
  public <U> Codec<U> as(Function<T, U> fromStored, Function<U, T> toStored) {
    return new Codec<>(
        (out, value) -> write(out, toStored.apply(value)), json -> fromStored.apply(read(json)));
  }

  public JsonElement write(T value) {
    return Json.read(toText(value), JsonElement.class);
  }

  public T read(JsonElement json) {
    return fromText(Json.write(json));
  }

  public String toText(T value) {
    StringWriter text = new StringWriter();
    try (JsonWriter out = new JsonWriter(text)) {
      out.setStrictness(Strictness.STRICT);
      write(out, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public T fromText(String json) {
    return read(JsonSpan.of(json));
  }

  public byte[] toBytes(T value) {
    return toText(value).getBytes(UTF_8);
  }

  public T fromBytes(byte[] json) {
    return fromText(new String(json, UTF_8));
  }

  void write(JsonWriter out, T value) throws IOException {
    writer.write(out, value);
  }

  T read(JsonSpan json) {
    return reader.apply(json);
  }
}
