package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** A seal that passes are still being folded into. */
public final class OpenSeal {
  private final UUID id;
  private final TagScheme scheme;
  private final Fold fold;
  private final List<Integer> gainBits = new ArrayList<>();
  private final Set<Tags> tags = new LinkedHashSet<>();
  private final Set<Placement> placements = new HashSet<>();
  private int capacity = Planner.MAX_PASSES;
  private long ciphertexts;

  /**
   * Two spans have equal placements if they could put one hash key in one slot, where opposite
   * errors would cancel. A batched stripe's keys are in every slot, used or not.
   */
  private record Placement(UUID file, int stripe, DigitId digit, int shift) {
    static Placement of(Span span) {
      int shift =
          span.stripe().tags() == TagScheme.BATCHED ? 0 : span.firstSlot() - span.firstLane();
      return new Placement(span.file().file(), span.stripe().index(), span.digit().id(), shift);
    }
  }

  OpenSeal(UUID id, PublicKey key, Target target, Engine engine, TagScheme scheme) {
    this.id = id;
    this.scheme = scheme;
    this.fold = new Fold(key, target.limbs(), engine, target.modulus(), scheme.repetitions());
  }

  public UUID id() {
    return id;
  }

  public Fold fold() {
    return fold;
  }

  /** Takes on one digit of a pass, unless that would make the check unsound. */
  boolean admit(List<Span> spans, int passesPerSeal) {
    Stripe stripe = spans.get(0).stripe();
    List<Placement> placed = spans.stream().map(Placement::of).toList();
    if (stripe.tags() != scheme
        || gainBits.size() >= Math.min(capacity, passesPerSeal)
        || placed.stream().anyMatch(placements::contains)) {
      return false;
    }
    capacity = Math.min(capacity, passesPerSeal);
    placements.addAll(placed);
    spans.forEach(span -> tags.add(new Tags(span.file().file(), span.file().tagEpoch())));
    gainBits.add(stripe.gainBits());
    ciphertexts += 2L * stripe.rows();
    return true;
  }

  boolean isFull() {
    return gainBits.size() == capacity;
  }

  Seal describe(Target target) {
    return new Seal(id, target, ciphertexts, tags, new Seal.BySlot(scheme, gainBits));
  }
}
