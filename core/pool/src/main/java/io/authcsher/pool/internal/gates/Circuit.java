package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Sample;
import java.util.List;

/**
 * Computes a compact query. Its bits come only from gates, so a foreign record cannot spoil
 * another's.
 */
public interface Circuit {
  /** Returns the total of a pool with no records. */
  List<Sample> none();

  /** Returns the total of one record, given what the query gave for it. */
  List<Sample> of(Bfv record, Bfv result);

  List<Sample> add(List<Sample> first, List<Sample> second);

  /** Returns the bits that the requester gets. */
  List<Sample> finish(List<Sample> total);
}
