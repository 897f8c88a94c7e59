package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.ShareLayout;

/** Says where one digit of a run lies: in its file, and in the slots of the ciphertexts. */
public record Span(
    ShareLayout file,
    ShareLayout.Digit digit,
    Stripe stripe,
    int firstLane,
    int lanes,
    int firstSlot) {
  /** Returns the size of the numbers that a row shares. */
  public int bits(int row) {
    return stripe.bits(row, digit.bits());
  }
}
