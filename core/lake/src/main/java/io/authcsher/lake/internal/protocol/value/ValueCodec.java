package io.authcsher.lake.internal.protocol.value;

import static io.authcsher.lake.internal.common.codec.Codecs.BITS;
import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.protocol.value.ValueFields.KIND;
import static io.authcsher.lake.internal.protocol.value.ValueFields.LINEAGE;
import static io.authcsher.lake.internal.protocol.value.ValueFields.SHAPE;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.FieldReader;
import io.authcsher.lake.internal.common.codec.FieldWriter;
import io.authcsher.lake.internal.common.codec.Format;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a value. The header describes its vectors, whose ciphertexts follow in the same
 * order. Version 2 only adds fields, so one reader serves both versions.
 */
public final class ValueCodec {
  // A header can be parsed only once the ciphertexts behind it are at hand.
  private static final Codec<JsonElement> UNPARSED = Codec.of(json -> json, json -> json);

  private final Deque<byte[]> parts;

  private ValueCodec(List<byte[]> parts) {
    this.parts = new ArrayDeque<>(parts);
  }

  public static byte[] write(Value value) {
    ValueCodec writer = new ValueCodec(List.of());
    JsonElement header = writer.codec().write(value);
    return Format.VALUE.encode(UNPARSED, header, new ArrayList<>(writer.parts));
  }

  public static Value read(byte[] bytes) {
    Format.Message<JsonElement> message = Format.VALUE.decode(bytes, UNPARSED);
    ValueCodec reader = new ValueCodec(message.parts());
    Value value;
    try {
      value = reader.codec().read(message.header());
    } catch (RuntimeException malformed) {
      throw Format.VALUE.damaged();
    }
    require(reader.parts.isEmpty());
    return value;
  }

  private Codec<Value> codec() {
    return Codec.object(this::writeValue, this::readValue);
  }

  private void writeValue(Value value, FieldWriter fields) {
    if (value instanceof Twins twins) {
      writeSingle(twins.exact(), fields);
      fields
          .put("byDefault", BOOLEAN, true)
          .optional("twin", Codec.object(this::writeSingle, this::readSingle), twins.approximate());
    } else {
      writeSingle(value, fields);
    }
  }

  private Value readValue(FieldReader fields) {
    Value first = readSingle(fields);
    return fields.getOrDefault("byDefault", BOOLEAN, false)
        ? new Twins(
            first, fields.optional("twin", Codec.object(this::writeSingle, this::readSingle)))
        : first;
  }

  private void writeSingle(Value value, FieldWriter fields) {
    Codec<EncryptedVector> vector = SHAPE.as(this::take, this::give);
    fields.optional("lineage", LINEAGE, value.lineage());
    if (value instanceof BlockValue block) {
      fields
          .put("records", TEXT, block.records())
          .put("live", BITS, block.live())
          .put("values", vector, block.values())
          .optional("presence", vector, block.presence());
    } else {
      Total total = (Total) value;
      fields
          .put("kind", KIND, total.kind())
          .put("knownCount", LONG, total.knownCount())
          .optional("values", vector, total.sum())
          .optional("presence", vector, total.encryptedCount())
          .optional("squares", vector, total.squares());
    }
  }

  private Value readSingle(FieldReader fields) {
    Lineage lineage = fields.optional("lineage", LINEAGE);
    Total.Kind kind = fields.optional("kind", KIND);
    EncryptedVector values = readTerm(fields, "values", lineage);
    EncryptedVector presence = readTerm(fields, "presence", lineage);
    if (kind != null) {
      long known = fields.get("knownCount", LONG);
      require(lineage != null || known == 0);
      return new Total(
          lineage, kind, known, values, presence, readTerm(fields, "squares", lineage));
    }
    return new BlockValue(
        requireNonNull(lineage),
        fields.get("records", TEXT),
        fields.get("live", BITS),
        requireNonNull(values),
        presence);
  }

  private @Nullable EncryptedVector readTerm(
      FieldReader fields, String name, @Nullable Lineage lineage) {
    Shape shape = fields.optional(name, SHAPE);
    if (shape == null) {
      return null;
    }
    require(lineage != null && lineage.exact() == (shape instanceof ExactBounds));
    return take(shape);
  }

  private Shape give(EncryptedVector vector) {
    parts.addAll(vector.ciphertexts());
    return vector.shape();
  }

  private EncryptedVector take(Shape shape) {
    int count = shape instanceof ExactBounds exact ? exact.factors().size() : 1;
    return new EncryptedVector(shape, Stream.generate(parts::remove).limit(count).toList());
  }

  private static void require(boolean wellFormed) {
    if (!wellFormed) {
      throw Format.VALUE.damaged();
    }
  }
}
