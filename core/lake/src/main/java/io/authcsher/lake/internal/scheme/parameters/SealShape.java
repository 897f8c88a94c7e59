package io.authcsher.lake.internal.scheme.parameters;

import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.Collections;

/**
 * A CKKS seal of passes over stripes of one depth. A seal that mixes depths takes the fewest passes
 * that any of them allows.
 */
record SealShape(int ringSize, int depth, int passes) {
  TagScheme tags() {
    return TagScheme.forDepth(depth);
  }

  /** Returns the weight of each half of a tag. The hash keys of a pass add up to no more. */
  double gain() {
    return Math.scalb(1.0, tags().gainBits(depth));
  }

  long ciphertexts() {
    return 2L * passes * (depth + tags().repetitions());
  }

  double rangeBound() {
    return Planner.rangeBound(ciphertexts());
  }

  double tolerance() {
    return Planner.tolerance(tags(), Collections.nCopies(passes, tags().gainBits(depth)));
  }
}
