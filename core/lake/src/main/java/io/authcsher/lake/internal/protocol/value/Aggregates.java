package io.authcsher.lake.internal.protocol.value;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import org.jspecify.annotations.Nullable;

/** Sums, counts, averages and variances, in the three steps of a distributed aggregate. */
public record Aggregates(ApplicationDirectory directory) {
  /** Returns what a value contributes to an aggregate of that kind. */
  public Total partOf(Value value, Total.Kind kind) {
    Total part =
        value instanceof BlockValue block
            ? partOf(block, kind == Total.Kind.VARIANCE)
            : (Total) value;
    if (kind == Total.Kind.VARIANCE && part.squares() == null) {
      throw new InvalidInputException(
          "A variance needs each record's square. Read the view 'blocks'.");
    }
    if (part.kind() != Total.Kind.PARTIAL
        && !(part.kind() == Total.Kind.SUM && kind == Total.Kind.SUM)) {
      throw new InvalidInputException(
          "Of aggregates, only sums can be aggregated again, with he_sum. Aggregate the table's own"
              + " column instead.");
    }
    return new Total(
        part.lineage(),
        Total.Kind.PARTIAL,
        part.knownCount(),
        kind == Total.Kind.COUNT ? null : part.sum(),
        part.encryptedCount(),
        part.squares());
  }

  /** Merges two parts. The result has the first one's kind. */
  public Total merge(Total a, Total b) {
    if (a.lineage() == null || b.lineage() == null) {
      return a.lineage() == null ? b : a;
    }
    Lineage lineage = a.lineage().and(b.lineage());
    SchemeArithmetic he = SchemeArithmetic.of(directory, lineage);
    return new Total(
        lineage,
        a.kind(),
        a.knownCount() + b.knownCount(),
        add(he, a.sum(), b.sum()),
        add(he, a.encryptedCount(), b.encryptedCount()),
        add(he, a.squares(), b.squares()));
  }

  public Total finish(Total parts, Total.Kind kind) {
    if (parts.lineage() == null) {
      return new Total(null, kind, 0, null, null, null);
    }
    SchemeArithmetic he = SchemeArithmetic.of(directory, parts.lineage());
    return new Total(
        parts.lineage(),
        kind,
        parts.knownCount(),
        release(he, parts.sum()),
        release(he, parts.encryptedCount()),
        release(he, parts.squares()));
  }

  private Total partOf(BlockValue block, boolean withSquares) {
    int records = block.live().cardinality();
    EncryptedVector presence = block.presence();
    EncryptedVector squares =
        withSquares
            ? SchemeArithmetic.of(directory, block.lineage())
                .multiply(block.values(), block.values())
                .summed(records)
            : null;
    return new Total(
        block.lineage(),
        Total.Kind.PARTIAL,
        presence == null ? records : 0,
        block.values().summed(records),
        presence == null ? null : presence.summed(records),
        squares);
  }

  private static @Nullable EncryptedVector add(
      SchemeArithmetic he, @Nullable EncryptedVector a, @Nullable EncryptedVector b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return he.add(a, b);
  }

  private static @Nullable EncryptedVector release(
      SchemeArithmetic he, @Nullable EncryptedVector vector) {
    return vector == null ? null : he.release(vector);
  }
}
