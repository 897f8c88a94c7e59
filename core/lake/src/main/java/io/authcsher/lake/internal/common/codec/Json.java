package io.authcsher.lake.internal.common.codec;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.Strictness;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.io.IOException;
import java.util.Base64;
import java.util.BitSet;
import java.util.function.Function;

/**
 * Maps records to JSON by reflection, with bytes in Base64. It is for what never outlives a job,
 * such as a task's plan. Whatever is stored, signed or sent to another party has a {@link Codec}.
 */
public final class Json {
  private static final Gson GSON =
      new GsonBuilder()
          .setStrictness(Strictness.STRICT)
          .disableHtmlEscaping()
          .registerTypeAdapter(byte[].class, asBase64((byte[] bytes) -> bytes, bytes -> bytes))
          .registerTypeAdapter(Secret.class, asBase64(Secret::bytes, Secret::new))
          .registerTypeAdapter(BitSet.class, asBase64(BitSet::toByteArray, BitSet::valueOf))
          .create();

  private Json() {}

  public static String write(Object value) {
    return GSON.toJson(value);
  }

  public static <T> T read(String json, Class<T> type) {
    return requireNonNull(GSON.fromJson(json, type));
  }

  private static <T> TypeAdapter<T> asBase64(
      Function<T, byte[]> toBytes, Function<byte[], T> fromBytes) {
    return new TypeAdapter<T>() {
      @Override
      public void write(JsonWriter out, T value) throws IOException {
        out.value(Base64.getEncoder().encodeToString(toBytes.apply(value)));
      }

      @Override
      public T read(JsonReader in) throws IOException {
        return fromBytes.apply(Base64.getDecoder().decode(in.nextString()));
      }
    }.nullSafe();
  }
}
