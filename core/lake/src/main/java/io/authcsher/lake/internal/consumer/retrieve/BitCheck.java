package io.authcsher.lake.internal.consumer.retrieve;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.protocol.seal.BitResiduals;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Folds the bits of one digit, under one prime, into their seal. It claims that each is a bit, that
 * each couple's product is right, and that the bits add up to the rest that the tags vouch for.
 * Only the true bits meet all three claims, since the prime is far above any digit.
 */
final class BitCheck implements Check {
  private final DigitBits bits;
  private final UUID seal;
  private final Fold fold;
  private final BitResiduals residuals;
  private final List<Ciphertext> couple = new ArrayList<>();
  // The rest, less the bits of this row that have come so far.
  private @Nullable Ciphertext balance;
  private int next;

  BitCheck(
      DigitBits bits,
      IntegerScheme prime,
      InnerProductSeal seal,
      Supplier<SwitchKey> relinearization) {
    this.bits = bits;
    this.seal = seal.id();
    this.fold = seal.foldFor(prime);
    this.residuals = seal.bitResidualsFor(prime, relinearization);
  }

  /** Takes the shares of each digit that the bits are made from, before the bits of their row. */
  void addShares(DigitId digit, byte[] pair) {
    try (Ciphertext rest = residuals.read(pair, 0)) {
      book(rest, digit.equals(bits.digit()) ? 1 : -1);
    }
  }

  @Override
  public void add(int row, byte[] pair) {
    for (int half = 0; half < 2; half++, next++) {
      // With weights of zero it enters the range sums alone.
      fold.add(pair, half * pair.length / 2, new int[Seal.InnerProducts.REPETITIONS]);
      if (next < bits.ciphertexts()) {
        take(residuals.read(pair, half));
      }
    }
    if (next >= bits.ciphertexts()) {
      try (Ciphertext left = requireNonNull(balance)) {
        residuals.claimZero(left);
      }
      balance = null;
      next = 0;
    }
  }

  /** Bits have no masks of their own. */
  @Override
  public Masks masks(int row) {
    return new Masks(0);
  }

  @Override
  public UUID seal() {
    return seal;
  }

  @Override
  public int records(int row) {
    return 0;
  }

  private void take(Ciphertext ciphertext) {
    if (next < bits.first()) {
      try (ciphertext) {
        claimBit(ciphertext, 1L << bits.width());
      }
      return;
    }
    couple.add(ciphertext);
    if (couple.size() == DigitBits.CIPHERTEXTS_PER_COUPLE) {
      int shift = bits.shift((next - bits.first()) / DigitBits.CIPHERTEXTS_PER_COUPLE);
      claimBit(couple.get(0), -(2L << shift));
      claimBit(couple.get(1), -(1L << shift));
      residuals.claimProduct(couple.get(0), couple.get(1), couple.get(2));
      couple.forEach(Ciphertext::close);
      couple.clear();
    }
  }

  private void claimBit(Ciphertext bit, long weight) {
    residuals.claimProduct(bit, bit, bit);
    book(bit, weight);
  }

  private void book(Ciphertext term, long weight) {
    if (balance == null) {
      balance = term.multiply(weight);
      return;
    }
    try (Ciphertext before = balance;
        Ciphertext weighted = term.multiply(weight)) {
      balance = before.add(weighted);
    }
  }
}
