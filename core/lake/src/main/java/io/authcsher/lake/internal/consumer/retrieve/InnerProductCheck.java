package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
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
  private final UUID seal;
  private final Fold fold;
  private final List<InnerProduct> products;
  private final List<Consumer<byte[]>> readers = new ArrayList<>();

  InnerProductCheck(
      Arrangement arrangement,
      PlacedKeys keys,
      Repeats repeats,
      IntegerScheme prime,
      InnerProductSeal seal) {
    this.arrangement = arrangement;
    this.keys = keys;
    this.seal = seal.id();
    this.fold = seal.foldFor(prime);
    this.products =
        Stream.generate(() -> new InnerProduct(arrangement.stored(), keys, repeats, prime))
            .limit(Seal.InnerProducts.REPETITIONS)
            .toList();
  }

  /** Passes the pair of each chosen row on to another check. */
  void shareWith(Consumer<byte[]> reader) {
    readers.add(reader);
  }

  @Override
  public void add(int row, byte[] pair) {
    if (row < arrangement.chosen().size()) {
      readers.forEach(reader -> reader.accept(pair));
    }
    int[] places = arrangement.row(row);
    double[][] rests = new double[products.size()][arrangement.slots()];
    double[][] carries = new double[products.size()][arrangement.slots()];
    for (int at = 0; at < products.size(); at++) {
      products.get(at).weigh(places, keys.masks(row), rests[at], carries[at]);
    }
    fold.add(pair, 0, rests);
    fold.add(pair, pair.length / 2, carries);
    if (row == arrangement.rows() - 1) {
      for (int at = 0; at < products.size(); at++) {
        // Only the sum of the slots counts, so one slot can take the whole offset.
        double[] offsets = new double[arrangement.slots()];
        offsets[0] = (double) products.get(at).offset();
        fold.addOffsets(at, offsets);
      }
    }
  }

  @Override
  public Masks masks(int row) {
    return keys.masks(row);
  }

  @Override
  public UUID seal() {
    return seal;
  }

  @Override
  public int records(int row) {
    return row < arrangement.chosen().size() ? arrangement.row(row).length : 0;
  }
}
