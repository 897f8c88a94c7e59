package io.authcsher.lake.internal.table.schema;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.FieldReader;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Widening;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param storedName its name in files and in grants, which is unique in the table and never changes
 * @param encoding present only for a protected column, with its declared bounds and scale
 * @param added true if it came after the table's start, so that files without it hold NULL
 */
public record Column(
    String name,
    String storedName,
    ValueType type,
    Role role,
    @Nullable Encoding encoding,
    Policy policy,
    @Nullable Bins bins,
    Traits traits,
    boolean added) {
  static final Codec<Column> CODEC =
      Codec.object(
          (column, out) ->
              out.put("name", TEXT, column.name)
                  .put("storedName", TEXT, column.storedName)
                  .put("type", PublicCodecs.VALUE_TYPE, column.type)
                  .put("role", Role.CODEC, column.role)
                  .optional("encoding", Encoding.CODEC, column.encoding)
                  .put("policy", Policy.CODEC, column.policy)
                  .optional("levels", Bins.CODEC, column.bins)
                  .put("traits", Traits.CODEC, column.traits)
                  .put("added", BOOLEAN, column.added),
          Column::read);

  public enum Role {
    PROTECTED,
    CLEAR,
    PARTITION;

    private static final Codec<Role> CODEC =
        Codecs.spelled(
            Role.class,
            role ->
                switch (role) {
                  case PROTECTED -> "PROTECTED";
                  case CLEAR -> "CLEAR";
                  case PARTITION -> "PARTITION";
                });
  }

  public Column {
    Stream.of(name, storedName, type, role, policy, traits).forEach(Objects::requireNonNull);
    if (encoding != null
        && (encoding.indicators() != (bins == null ? 0 : bins.indicators())
            || (type.isNumeric() ? bins != null && bins.compact() : bins == null))) {
      throw new IllegalArgumentException(
          "only a compact list of texts has no indicators, and text needs bins");
    }
    if ((role == Role.PROTECTED) != (encoding != null)) {
      throw new IllegalArgumentException("exactly the protected columns have an encoding");
    }
  }

  public Field field() {
    return new Field(name, type);
  }

  public int binCount() {
    return bins == null ? 0 : bins.count();
  }

  /** Returns true if it had another name at first. A stored name may end in a number after '#'. */
  public boolean isRenamed() {
    return !storedName.equalsIgnoreCase(name)
        && !storedName.replaceFirst("#\\d+$", "").equalsIgnoreCase(name);
  }

  /** Returns the fit that holds what one of its files does. */
  public Fit fitLike(Encoding stored) {
    return Fit.like(field(), policy, stored, bins);
  }

  public Column named(String other) {
    return new Column(other, storedName, type, role, encoding, policy, bins, traits, added);
  }

  public Column with(Traits other) {
    return new Column(name, storedName, type, role, encoding, policy, bins, other, added);
  }

  public Column with(Fit fit) {
    return new Column(
        name, storedName, type, role, fit.encoding(), fit.policy(), bins, traits, added);
  }

  /** Returns the column with another type or more bins, and the same bounds. */
  public Column grownTo(ValueType wider, @Nullable Bins more) {
    Encoding usual =
        encoding == null
            ? null
            : Fit.like(new Field(name, wider), policy, encoding, more).encoding();
    return new Column(name, storedName, wider, role, usual, policy, more, traits, added);
  }

  /** Returns true if every file of the old column can be read as this one. */
  boolean isExtensionOf(Column old) {
    return role == old.role
        && added == old.added
        && storedName.equals(old.storedName)
        && Widening.isLossless(old.type, type)
        && (old.bins == null || (bins != null && bins.isExtensionOf(old.bins)));
  }

  /** A commit of version 1 has no stored name, policy or traits. */
  private static Column read(FieldReader in) {
    String name = in.get("name", TEXT);
    ValueType type = in.get("type", PublicCodecs.VALUE_TYPE);
    Encoding encoding = in.optional("encoding", Encoding.CODEC);
    return new Column(
        name,
        in.getOrDefault("storedName", TEXT, name),
        type,
        in.get("role", Role.CODEC),
        encoding,
        in.has("policy") || encoding == null
            ? in.getOrDefault("policy", Policy.CODEC, Policy.INFERRED)
            : Policy.ofVersion1(type, encoding),
        in.optional("levels", Bins.CODEC),
        in.getOrDefault("traits", Traits.CODEC, Traits.NONE),
        in.get("added", BOOLEAN));
  }
}
