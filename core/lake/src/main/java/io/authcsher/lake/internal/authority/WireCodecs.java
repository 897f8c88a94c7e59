package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.SECRET;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.set;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** The codec of each type that an operation of the {@link Authority} takes or returns. */
final class WireCodecs {
  private static final Map<Type, Codec<?>> BY_TYPE =
      Map.ofEntries(
          entry(boolean.class, BOOLEAN),
          entry(int.class, INT),
          entry(long.class, LONG),
          entry(byte[].class, BYTES),
          entry(String.class, TEXT),
          entry(UUID.class, ID),
          entry(Secret.class, SECRET),
          entry(BigDecimal.class, Codecs.DECIMAL),
          entry(Asked.class, Asked.CODEC),
          entry(LogEntry.Page.class, LogEntry.Page.CODEC),
          entry(Caller.class, Caller.CODEC),
          entry(Generation.class, Generation.CODEC),
          entry(Grant.class, Grant.CODEC),
          entry(Head.class, Head.CODEC),
          entry(KeyInfo.class, KeyInfo.CODEC),
          entry(KeyPart.class, KeyPart.CODEC),
          entry(Party.class, Party.CODEC),
          entry(Retirement.class, Retirement.CODEC),
          entry(Role.class, Role.CODEC),
          entry(TableKeys.class, TableKeys.CODEC),
          entry(Tags.class, Tags.CODEC));

  private WireCodecs() {}

  @SuppressWarnings("unchecked") // The caller passes only values of the declared type.
  static Codec<Object> of(Type type) {
    if (type instanceof ParameterizedType collection) {
      Codec<Object> element = of(collection.getActualTypeArguments()[0]);
      Codec<?> all = collection.getRawType().equals(Set.class) ? set(element) : list(element);
      return (Codec<Object>) all;
    }
    return (Codec<Object>) requireNonNull(BY_TYPE.get(type), type::getTypeName);
  }
}
