package io.authcsher.lake.internal.codec;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.authcsher.lake.internal.crypto.Secret;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The codecs of plain values and of collections. Collections keep their order both ways. */
public final class Codecs {
  public static final Codec<String> TEXT =
      Codec.of(JsonPrimitive::new, json -> primitive(json, JsonPrimitive::isString).getAsString());
  public static final Codec<Boolean> BOOLEAN =
      Codec.of(
          JsonPrimitive::new, json -> primitive(json, JsonPrimitive::isBoolean).getAsBoolean());

  // Gson's own getAsInt and getAsLong would round a fraction and wrap a large number.
  public static final Codec<Integer> INT = number(json -> Integer.valueOf(json.getAsString()));
  public static final Codec<Long> LONG = number(json -> Long.valueOf(json.getAsString()));
  public static final Codec<Double> DOUBLE = number(json -> finite(json.getAsDouble()));
  public static final Codec<BigInteger> BIG_INTEGER = number(JsonPrimitive::getAsBigInteger);
  public static final Codec<BigDecimal> DECIMAL = number(JsonPrimitive::getAsBigDecimal);

  public static final Codec<UUID> ID = TEXT.as(UUID::fromString, UUID::toString);
  public static final Codec<byte[]> BYTES =
      TEXT.as(Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString);
  public static final Codec<BitSet> BITS = BYTES.as(BitSet::valueOf, BitSet::toByteArray);
  public static final Codec<Secret> SECRET = BYTES.as(Secret::new, Secret::bytes);

  private Codecs() {}

  public static <T> Codec<List<T>> list(Codec<T> element) {
    return Codec.of(
        values -> {
          JsonArray json = new JsonArray(values.size());
          values.forEach(value -> json.add(element.write(value)));
          return json;
        },
        json -> json.getAsJsonArray().asList().stream().map(element::read).toList());
  }

  /** Returns the codec of a list that may hold nulls, such as a row. */
  public static <T> Codec<List<@Nullable T>> listWithNulls(Codec<T> element) {
    return Codec.of(
        values -> {
          JsonArray json = new JsonArray(values.size());
          for (T value : values) {
            json.add(value == null ? JsonNull.INSTANCE : element.write(value));
          }
          return json;
        },
        json -> {
          List<@Nullable T> values = new ArrayList<>();
          for (JsonElement each : json.getAsJsonArray()) {
            values.add(each.isJsonNull() ? null : element.read(each));
          }
          return values;
        });
  }

  public static <T> Codec<Set<T>> set(Codec<T> element) {
    return list(element).as(LinkedHashSet::new, List::copyOf);
  }

  public static <V> Codec<Map<String, V>> map(Codec<V> value) {
    return map(name -> name, name -> name, value);
  }

  /** Returns the codec of a map whose keys are numbers, which JSON holds as text. */
  public static <V> Codec<Map<Integer, V>> mapByInt(Codec<V> value) {
    return map(Integer::valueOf, String::valueOf, value);
  }

  public static <K, V> Codec<Map<K, V>> map(
      Function<String, K> parseKey, Function<K, String> printKey, Codec<V> value) {
    return Codec.of(
        values -> {
          JsonObject json = new JsonObject();
          values.forEach((key, each) -> json.add(printKey.apply(key), value.write(each)));
          return json;
        },
        json -> {
          Map<K, V> values = new LinkedHashMap<>();
          for (Map.Entry<String, JsonElement> entry : json.getAsJsonObject().entrySet()) {
            if (values.put(parseKey.apply(entry.getKey()), value.read(entry.getValue())) != null) {
              throw new IllegalArgumentException("a key appears twice");
            }
          }
          return values;
        });
  }

  /**
   * Returns the codec of an enum. Give the spellings as a switch without a default, so that a new
   * constant does not compile until it has one.
   */
  public static <E extends Enum<E>> Codec<E> spelled(Class<E> type, Function<E, String> spelling) {
    Map<String, E> constants = new HashMap<>();
    for (E constant : type.getEnumConstants()) {
      if (constants.put(spelling.apply(constant), constant) != null) {
        throw new IllegalArgumentException("two constants have the same spelling");
      }
    }
    return TEXT.as(text -> requireNonNull(constants.get(text), "an unknown constant"), spelling);
  }

  private static <T extends Number> Codec<T> number(Function<JsonPrimitive, T> parse) {
    return Codec.of(
        JsonPrimitive::new, json -> parse.apply(primitive(json, JsonPrimitive::isNumber)));
  }

  private static JsonPrimitive primitive(JsonElement json, Predicate<JsonPrimitive> expected) {
    if (json instanceof JsonPrimitive primitive && expected.test(primitive)) {
      return primitive;
    }
    throw new IllegalArgumentException("a value has the wrong JSON type");
  }

  private static double finite(double number) {
    if (!Double.isFinite(number)) {
      throw new IllegalArgumentException("a number is too large");
    }
    return number;
  }
}
