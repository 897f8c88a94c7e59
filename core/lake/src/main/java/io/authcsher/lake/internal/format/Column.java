package io.authcsher.lake.internal.format;

import static io.authcsher.lake.internal.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.codec.Codecs.spelled;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.PublicCodecs;
import io.authcsher.lake.internal.encoding.Encoding;
import io.authcsher.lake.internal.encoding.Levels;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table. Only a protected one has an encoding: the default for appends.
 *
 * @param added true if it came after the table's start, so that files without it hold NULL
 */
public record Column(
    String name,
    ValueType type,
    Role role,
    @Nullable Encoding encoding,
    @Nullable Levels levels,
    boolean added) {
  static final Codec<Column> CODEC =
      Codec.object(
          (column, out) ->
              out.put("name", TEXT, column.name)
                  .put("type", PublicCodecs.VALUE_TYPE, column.type)
                  .put("role", Role.CODEC, column.role)
                  .optional("encoding", Encoding.CODEC, column.encoding)
                  .optional("levels", Levels.CODEC, column.levels)
                  .put("added", BOOLEAN, column.added),
          in ->
              new Column(
                  in.get("name", TEXT),
                  in.get("type", PublicCodecs.VALUE_TYPE),
                  in.get("role", Role.CODEC),
                  in.optional("encoding", Encoding.CODEC),
                  in.optional("levels", Levels.CODEC),
                  in.get("added", BOOLEAN)));

  public enum Role {
    PROTECTED,
    CLEAR,
    PARTITION;

    private static final Codec<Role> CODEC =
        spelled(
            Role.class,
            role ->
                switch (role) {
                  case PROTECTED -> "PROTECTED";
                  case CLEAR -> "CLEAR";
                  case PARTITION -> "PARTITION";
                });
  }

  public Column {
    Stream.of(name, type, role).forEach(Objects::requireNonNull);
    if (encoding != null
        && (encoding.indicators() != (levels == null ? 0 : levels.count())
            || (levels == null && !type.isNumeric()))) {
      throw new IllegalArgumentException(
          "a column has an indicator for each level, and text needs levels");
    }
    if ((role == Role.PROTECTED) != (encoding != null)) {
      throw new IllegalArgumentException("exactly the protected columns have an encoding");
    }
  }

  public Field field() {
    return new Field(name, type);
  }

  public Column with(@Nullable Encoding other) {
    return new Column(name, type, role, other, levels, added);
  }
}
