package io.authcsher.audit.internal.dataset;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Describes a dataset's columns, and how the protected ones share one plaintext. Each has a slot
 * that is wide enough for its largest sum, and the first has the lowest bits.
 *
 * @param weightBits a sum's weights add up to less than two to this power, in size
 */
public record Layout(List<Field> clear, List<Slot> slots, int weightBits) {
  private static final int DEFAULT_WEIGHT_BITS = 64;
  private static final int MAX_WEIGHT_BITS = 512;
  private static final int DEFAULT_FLOAT_SCALE = 9;
  private static final int FLOAT_BITS = 96;
  private static final int MAX_COLUMNS = 1024;

  static final Codec<Layout> CODEC =
      Codec.object(
          (layout, out) ->
              out.put("clear", list(PublicCodecs.FIELD), layout.clear)
                  .put("hidden", list(Slot.CODEC), layout.slots)
                  .put("weightBits", INT, layout.weightBits),
          in ->
              new Layout(
                  in.get("clear", list(PublicCodecs.FIELD)),
                  in.get("hidden", list(Slot.CODEC)),
                  in.get("weightBits", INT)));

  /**
   * In this slot, the absolute value times ten to the scale is below two to the power of the bits.
   */
  public record Slot(String name, int scale, int bits) {
    private static final Codec<Slot> CODEC =
        Codec.object(
            (slot, out) ->
                out.put("name", TEXT, slot.name)
                    .put("scale", INT, slot.scale)
                    .put("bits", INT, slot.bits),
            in -> new Slot(in.get("name", TEXT), in.get("scale", INT), in.get("bits", INT)));

    public Slot {
      requireNonNull(name);
    }
  }

  public Layout {
    clear = List.copyOf(clear);
    slots = List.copyOf(slots);
  }

  /** Takes the options {@code clear}, {@code weightBits} and {@code scale.COLUMN}. */
  public static Layout plan(List<Field> fields, Options options, int keyBits) {
    List<String> names = fields.stream().map(Field::name).toList();
    if (names.size() > MAX_COLUMNS
        || names.stream()
                .collect(
                    Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)))
                .size()
            < names.size()) {
      throw new InvalidInputException(
          "A dataset has at most 1024 columns, with names that differ. Rename or drop some.");
    }
    Set<Field> clear =
        Objects.requireNonNullElse(options.names("clear"), List.<String>of()).stream()
            .map(name -> fields.get(Schema.indexOf(names, name)))
            .collect(Collectors.toSet());
    Layout layout =
        new Layout(
            fields.stream().filter(clear::contains).toList(),
            fields.stream()
                .filter(field -> !clear.contains(field))
                .map(field -> slotOf(field, options))
                .toList(),
            within(options, "weightBits", DEFAULT_WEIGHT_BITS, 1, MAX_WEIGHT_BITS));
    options.requireAllRead(KnownAuditOptions.ALL);
    layout.requireFits(keyBits);
    return layout;
  }

  /**
   * Throws unless all slots fit in one plaintext, since a sum that overflowed would still verify.
   */
  public void requireFits(int keyBits) {
    long width = slots.stream().mapToLong(this::widthOf).sum();
    if (slots.isEmpty() || width > keyBits - 2) {
      throw new InvalidInputException(
          "The protected columns take %s bits, and must take 1 to %s. Protect at least one column; to protect more, lower the option 'weightBits', or split them among datasets."
              .formatted(width, keyBits - 2));
    }
  }

  public void requireRoomFor(BigInteger weightSum) {
    if (weightSum.bitLength() > weightBits) {
      throw new InvalidInputException(
          "The weights add up to %s bits, and the dataset has room for %s. Use smaller weights, or write it with a larger option 'weightBits'."
              .formatted(weightSum.bitLength(), weightBits));
    }
  }

  /** Takes a value for each protected column. NULL counts as zero. */
  public BigInteger pack(List<@Nullable Object> values) {
    BigInteger packed = BigInteger.ZERO;
    for (int at = slots.size() - 1; at >= 0; at--) {
      Object value = values.get(at);
      packed =
          packed
              .shiftLeft(widthOf(slots.get(at)))
              .add(value == null ? BigInteger.ZERO : scaled(slots.get(at), value));
    }
    return packed;
  }

  /**
   * Returns each column's sum. Its decimal places are those of the column plus those of the
   * weights.
   */
  public List<BigDecimal> unpack(BigInteger packed, int weightScale) {
    List<BigDecimal> sums = new ArrayList<>();
    BigInteger rest = packed;
    for (Slot slot : slots) {
      int width = widthOf(slot);
      BigInteger higher = rest.add(BigInteger.ONE.shiftLeft(width - 1)).shiftRight(width);
      sums.add(new BigDecimal(rest.subtract(higher.shiftLeft(width)), slot.scale() + weightScale));
      rest = higher;
    }
    if (rest.signum() != 0) {
      throw new IntegrityException(
          "A sum does not fit the dataset's layout. Write the dataset again.");
    }
    return sums;
  }

  private int widthOf(Slot slot) {
    return slot.bits() + weightBits + 1;
  }

  private static BigInteger scaled(Slot slot, Object value) {
    if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
      throw new InvalidInputException(
          "Column %s holds NaN or infinity. Replace it with NULL.".formatted(quote(slot.name())));
    }
    BigInteger scaled =
        Values.toDecimal(value).setScale(slot.scale(), RoundingMode.HALF_EVEN).unscaledValue();
    if (scaled.abs().bitLength() > slot.bits()) {
      throw new InvalidInputException(
          "Column %s holds a value too large for its slot. Lower the option %s, or cast it to a decimal."
              .formatted(quote(slot.name()), quote("scale." + slot.name())));
    }
    return scaled;
  }

  // The bound is the type's, so that the public layout says nothing about the values.
  private static Slot slotOf(Field field, Options options) {
    return switch (field.type().kind()) {
      case BOOLEAN -> new Slot(field.name(), 0, 1);
      case BYTE, SHORT, INT -> new Slot(field.name(), 0, Integer.SIZE);
      case LONG -> new Slot(field.name(), 0, Long.SIZE);
      case DECIMAL ->
          new Slot(
              field.name(),
              field.type().scale(),
              Math.max(Long.SIZE, BigInteger.TEN.pow(field.type().precision()).bitLength()));
      case FLOAT, DOUBLE ->
          new Slot(
              field.name(),
              within(
                  options,
                  "scale." + field.name(),
                  DEFAULT_FLOAT_SCALE,
                  0,
                  ValueType.MAX_PRECISION),
              FLOAT_BITS);
      default ->
          throw new InvalidInputException(
              "Column %s is a %s, which has no sum. Name it in 'clear', or leave it out."
                  .formatted(quote(field.name()), field.type()));
    };
  }

  private static int within(Options options, String name, int otherwise, int least, int most) {
    int number = Objects.requireNonNullElse(options.integer(name), otherwise);
    if (number < least || number > most) {
      throw new InvalidInputException(
          "The option %s must be from %s to %s.".formatted(quote(name), least, most));
    }
    return number;
  }
}
