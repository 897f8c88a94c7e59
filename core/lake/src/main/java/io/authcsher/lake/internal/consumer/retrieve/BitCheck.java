package io.authcsher.lake.internal.consumer.retrieve;

import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.protocol.seal.BitResiduals;
import io.authcsher.lake.internal.protocol.seal.InnerProductSeal;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Folds the bits of one digit, under one prime, into their seal. It claims that each is a bit, that
 * each couple's product is right, and that the bits add up to the rest that the tags vouch for.
 * Only the true bits meet all three claims, since the prime is far above any digit.
 */
final class BitCheck implements Check {
  private final DigitBits bits;
  private final IntegerScheme prime;
  private final InnerProductSeal seal;
  private final BitResiduals residuals;
  private final List<IntegerSum> couple = new ArrayList<>();
  // This row's claim is that its rests, less its bits, are zero.
  private BitResiduals.Claim balance;
  private int next;

  BitCheck(
      DigitBits bits,
      IntegerScheme prime,
      InnerProductSeal seal,
      Supplier<SwitchKey> relinearization) {
    this.bits = bits;
    this.prime = prime;
    this.seal = seal;
    this.residuals = seal.bitResidualsFor(prime, relinearization);
    this.balance = residuals.newClaim();
  }

  /** Takes the shares of each digit that the bits are made from, before the bits of their row. */
  void addShares(DigitId digit, WirePair pair) {
    residuals.add(pair.doubled(0), balance.times(digit.equals(bits.digit()) ? 1 : -1));
  }

  @Override
  public void add(int row, WirePair pair) {
    for (int half = 0; half < 2; half++, next++) {
      seal.addToRangeSums(prime, pair.limbs(), pair.bytes(), pair.offsetOf(half));
      if (next < bits.ciphertexts()) {
        take(pair.doubled(half));
      }
    }
    if (next >= bits.ciphertexts()) {
      balance = residuals.newClaim();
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
    return seal.id();
  }

  @Override
  public int records(int row) {
    return 0;
  }

  private void take(IntegerSum ciphertext) {
    if (next < bits.first()) {
      residuals.claimBit(ciphertext, balance.times(1L << bits.width()));
      return;
    }
    couple.add(ciphertext);
    if (couple.size() == DigitBits.CIPHERTEXTS_PER_COUPLE) {
      int shift = bits.shift((next - bits.first()) / DigitBits.CIPHERTEXTS_PER_COUPLE);
      residuals.claimBit(couple.get(0), balance.times(-(2L << shift)));
      residuals.claimBit(couple.get(1), balance.times(-(1L << shift)));
      residuals.claimProduct(couple.get(0), couple.get(1), couple.get(2));
      couple.clear();
    }
  }
}
