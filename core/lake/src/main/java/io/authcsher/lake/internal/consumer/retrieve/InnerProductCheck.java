package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Folds one digit of an arranged pass, under one prime, into its seal. */
final class InnerProductCheck implements Check {
  private final Arrangement arrangement;
  private final PlacedKeys keys;
  private final InnerProductSeal seal;
  private final IntegerScheme prime;
  private final List<InnerProduct> products;
  private final List<Consumer<WirePair>> readers = new ArrayList<>();

  InnerProductCheck(
      Arrangement arrangement,
      PlacedKeys keys,
      Repeats repeats,
      IntegerScheme prime,
      InnerProductSeal seal) {
    this.arrangement = arrangement;
    this.keys = keys;
    this.seal = seal;
    this.prime = prime;
    this.products =
        Stream.generate(() -> new InnerProduct(arrangement.stored(), keys, repeats, prime))
            .limit(Seal.InnerProducts.REPETITIONS)
            .toList();
  }

  /** Passes the pair of each chosen row on to another check. */
  void shareWith(Consumer<WirePair> reader) {
    readers.add(reader);
  }

  @Override
  public void add(int row, WirePair pair) {
    for (int half = 0; half < 2; half++) {
      seal.addToRangeSums(prime, pair.limbs(), pair.bytes(), pair.offsetOf(half));
    }
    if (row < arrangement.chosen().size()) {
      readers.forEach(reader -> reader.accept(pair));
    }
    int[] places = arrangement.row(row);
    long[] rests = new long[arrangement.slots()];
    long[] carries = new long[rests.length];
    for (int at = 0; at < products.size(); at++) {
      IntegerSum residual = seal.residualsFor(prime).get(at);
      products.get(at).weigh(places, keys.masks(row), rests, carries);
      residual.addWeighted(pair.doubled(0), rests);
      residual.addWeighted(pair.doubled(1), carries);
      if (row == arrangement.rows() - 1) {
        // Only the sum of the slots counts, so one slot takes the offset, doubled like the rest.
        long[] offsets = new long[rests.length];
        offsets[0] = prime.times(2, products.get(at).offset());
        residual.addSlots(offsets);
      }
    }
  }

  @Override
  public Masks masks(int row) {
    return keys.masks(row);
  }

  @Override
  public UUID seal() {
    return seal.id();
  }

  @Override
  public int records(int row) {
    return row < arrangement.chosen().size() ? arrangement.row(row).length : 0;
  }
}
