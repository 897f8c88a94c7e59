package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.he.Engine;
import io.authcsher.he.Fold;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import java.util.ArrayList;
import java.util.List;

/**
 * The seals of one task's passes in stored order, under one target. A seal is stored only between
 * passes, when all that it covers is whole.
 */
public final class SealWriter implements AutoCloseable {
  private static final int KEPT_OPEN = 4;

  private final Seal.Sink sink;
  private final Target target;
  private final PublicKey key;
  private final Engine engine;
  private final List<OpenSeal> open = new ArrayList<>();

  public SealWriter(Seal.Sink sink, Target target, PublicKey key, Engine engine) {
    this.sink = sink;
    this.target = target;
    this.key = key;
    this.engine = engine;
  }

  /** Returns the seal that one digit of a pass must be folded into, whole. */
  public OpenSeal sealFor(List<Span> spans) {
    Stripe stripe = spans.get(0).stripe();
    int passesPerSeal =
        target.isExact()
            ? Planner.MAX_PASSES
            : Planner.passesPerSeal(key.context(), target.limbs(), stripe.depth());
    for (int index = 0; ; index++) {
      if (index == open.size()) {
        open.add(new OpenSeal(sink.newId(), key, target, engine, stripe.tags()));
      }
      if (open.get(index).admit(spans, passesPerSeal)) {
        return open.get(index);
      }
    }
  }

  public void afterPass() {
    open.stream().filter(OpenSeal::isFull).toList().forEach(this::write);
    while (open.size() > KEPT_OPEN) {
      write(open.get(0));
    }
  }

  public void finish() {
    List.copyOf(open).forEach(this::write);
  }

  /** Discards the seals that were not stored, so nothing that depends on them can be opened. */
  @Override
  public void close() {
    open.forEach(seal -> seal.fold().close());
    open.clear();
  }

  private void write(OpenSeal seal) {
    open.remove(seal);
    try (Fold fold = seal.fold()) {
      sink.write(seal.describe(target), fold.finish());
    }
  }
}
