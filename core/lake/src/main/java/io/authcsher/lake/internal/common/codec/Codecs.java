package io.authcsher.lake.internal.common.codec;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.crypto.Secret;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The codecs of plain values and of collections. Collections keep their order both ways. */
public final class Codecs {
  // Parsing takes quadratic time in the digits, and a large exponent is as costly to use.
  private static final int MAX_DIGITS = 10_000;

  public static final Codec<String> TEXT =
      new Codec<>((out, text) -> out.value(requireNonNull(text)), JsonSpan::asText);
  public static final Codec<Boolean> BOOLEAN =
      new Codec<>((out, truth) -> out.value(truth.booleanValue()), JsonSpan::asBoolean);
  public static final Codec<Integer> INT = number(Integer::valueOf);
  public static final Codec<Long> LONG = number(Long::valueOf);
  public static final Codec<Double> DOUBLE = number(Codecs::parseFinite);
  public static final Codec<BigInteger> BIG_INTEGER = number(BigInteger::new);
  public static final Codec<BigDecimal> DECIMAL = number(Codecs::parseDecimal);

  public static final Codec<UUID> ID = TEXT.as(UUID::fromString, UUID::toString);
  public static final Codec<byte[]> BYTES =
      TEXT.as(Base64.getDecoder()::decode, Base64.getEncoder()::encodeToString);
  public static final Codec<BitSet> BITS = BYTES.as(BitSet::valueOf, BitSet::toByteArray);
  public static final Codec<Secret> SECRET = BYTES.as(Secret::new, Secret::bytes);

  public static final Codec<int[]> INTS =
      list(INT)
          .as(
              all -> all.stream().mapToInt(Integer::intValue).toArray(),
              all -> Arrays.stream(all).boxed().toList());
  public static final Codec<long[]> LONGS =
      list(LONG)
          .as(
              all -> all.stream().mapToLong(Long::longValue).toArray(),
              all -> Arrays.stream(all).boxed().toList());

  private Codecs() {}

  public static <T> Codec<List<T>> list(Codec<T> element) {
    return new Codec<>(
        (out, values) -> {
          out.beginArray();
          for (T value : values) {
            element.write(out, value);
          }
          out.endArray();
        },
        json -> {
          List<T> values = new ArrayList<>();
          json.forEachElement(each -> values.add(element.read(each)));
          return values;
        });
  }

  /** Returns the codec of a list that may hold nulls, such as a row. */
  public static <T> Codec<List<@Nullable T>> listWithNulls(Codec<T> element) {
    return new Codec<>(
        (out, values) -> {
          out.beginArray();
          for (T value : values) {
            if (value == null) {
              out.nullValue();
            } else {
              element.write(out, value);
            }
          }
          out.endArray();
        },
        json -> {
          List<@Nullable T> values = new ArrayList<>();
          json.forEachElement(each -> values.add(each.isNull() ? null : element.read(each)));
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
    return new Codec<>(
        (out, values) -> {
          out.beginObject();
          for (Map.Entry<K, V> entry : values.entrySet()) {
            value.write(out.name(printKey.apply(entry.getKey())), entry.getValue());
          }
          out.endObject();
        },
        json -> {
          Map<K, V> values = new LinkedHashMap<>();
          json.forEachField(
              (key, each) ->
                  require(
                      values.put(parseKey.apply(key), value.read(each)) == null,
                      "a key appears twice"));
          return values;
        });
  }

  /**
   * Returns the codec of an enum. Give the spellings as a switch without a default, so that a new
   * constant does not compile until it has one.
   */
  public static <E extends Enum<E>> Codec<E> spelled(Class<E> type, Function<E, String> spelling) {
    // No table is built here, since a switch that runs while its enum is initialised can deadlock.
    return TEXT.as(
        text ->
            EnumSet.allOf(type).stream()
                .filter(constant -> spelling.apply(constant).equals(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("an unknown constant")),
        spelling);
  }

  private static <T extends Number> Codec<T> number(Function<String, T> parse) {
    return new Codec<>(
        (out, number) -> out.value(requireNonNull(number)),
        json -> {
          String digits = json.asNumber();
          require(digits.length() <= MAX_DIGITS, "a number is too long");
          return parse.apply(digits);
        });
  }

  private static double parseFinite(String digits) {
    double number = Double.parseDouble(digits);
    require(Double.isFinite(number), "a number is too large");
    return number;
  }

  private static BigDecimal parseDecimal(String digits) {
    BigDecimal number = new BigDecimal(digits);
    require(Math.abs((long) number.scale()) <= MAX_DIGITS, "an exponent is too large");
    return number;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
