package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Turns a pass's shares into sums of measures, under one scheme. CKKS takes single columns, and BGV
 * any sum of products.
 */
public sealed interface Evaluation extends AutoCloseable
    permits ApproximateEvaluation, ExactEvaluation {
  /** Adds up rows slot by slot, for every measure. */
  interface Accumulator {
    /** Adds the live slots of a row. Pairs that it asks for again are kept if that is true. */
    void add(Pass pass, Row row, BitSet live, Pairs pairs, boolean again);

    /** Returns the seals of every pair that was added. */
    Set<UUID> seals();

    /**
     * Ends one measure, and returns its sum with the shape of a single record. Every measure must
     * be taken once, since its memory is used again only then.
     */
    EncryptedVector take(int measure);
  }

  /** Returns one target for CKKS, or one for each prime of BGV. */
  List<Target> targets();

  /** Returns the digits to ask for in that pass, in order, each with its number of targets. */
  Map<DigitId, Integer> digits(Pass pass);

  /** Returns the same for the bits of the digits that are compared. */
  default Map<DigitBits, Integer> bits(Pass pass) {
    return Map.of();
  }

  Accumulator start();

  /** Returns how many native loops an accumulator holds between rows. */
  int loopsPerAccumulator();

  @Override
  void close();
}
