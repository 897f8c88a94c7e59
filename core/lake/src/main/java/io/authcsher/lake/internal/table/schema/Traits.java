package io.authcsher.lake.internal.table.schema;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Holds what SQL can say about a column besides its type.
 *
 * @param required true if no record may hold NULL
 * @param width the most characters of a CHAR or VARCHAR
 * @param padded true for a CHAR, whose values are filled with spaces up to the width
 * @param defaultValue a constant in Spark's SQL, for records that leave the column out
 */
public record Traits(
    boolean required,
    @Nullable Integer width,
    boolean padded,
    @Nullable String defaultValue,
    @Nullable String comment) {
  public static final Traits NONE = new Traits(false, null, false, null, null);

  private static final int MAX_PADDED = 1 << 20;

  static final Codec<Traits> CODEC =
      Codec.object(
          (traits, out) ->
              out.put("required", BOOLEAN, traits.required)
                  .optional("width", INT, traits.width)
                  .put("padded", BOOLEAN, traits.padded)
                  .optional("default", TEXT, traits.defaultValue)
                  .optional("comment", TEXT, traits.comment),
          in ->
              new Traits(
                  in.get("required", BOOLEAN),
                  in.optional("width", INT),
                  in.get("padded", BOOLEAN),
                  in.optional("default", TEXT),
                  in.optional("comment", TEXT)));

  public Traits {
    if (width == null ? padded : width < 0 || (padded && width > MAX_PADDED)) {
      throw new InvalidInputException("A CHAR has at most 1048576 characters. Use STRING.");
    }
  }

  public Traits optional() {
    return new Traits(false, width, padded, defaultValue, comment);
  }

  public Traits withWidth(@Nullable Integer most, boolean pads) {
    return new Traits(required, most, pads, defaultValue, comment);
  }

  public Traits withDefault(@Nullable String sql) {
    return new Traits(required, width, padded, sql, comment);
  }

  public Traits withComment(@Nullable String text) {
    return new Traits(required, width, padded, defaultValue, text);
  }

  /** Returns the value as the column stores it, or throws if the column cannot. */
  public @Nullable Object admit(String column, @Nullable Object value) {
    if (value == null && required) {
      throw new InvalidInputException(
          "Column %s holds a NULL, but is declared NOT NULL. Correct the data, or drop that constraint."
              .formatted(quote(column)));
    }
    if (width == null || !(value instanceof String text)) {
      return value;
    }
    int spare = width - text.codePointCount(0, text.length());
    if (spare >= 0) {
      return padded ? text + " ".repeat(spare) : text;
    }
    // As in Spark, only spaces may be cut off.
    int end = text.offsetByCodePoints(0, width);
    if (text.chars().skip(end).anyMatch(character -> character != ' ')) {
      throw new InvalidInputException(
          "Column %s holds text of more than its %s characters. Shorten the text, or widen the column."
              .formatted(quote(column), width));
    }
    return text.substring(0, end);
  }
}
