package io.authcsher.pool.internal.gates;

import io.authcsher.he.Bfv;
import io.authcsher.he.Sample;
import java.util.List;

/** A compact query. Its bits come only from gates, so a foreign record cannot spoil another's. */
public interface Circuit {
  /** The default, for a pool with no records. */
  List<Sample> none();

  /** Of a record, and of what the query gave for it. */
  List<Sample> of(Bfv record, Bfv result);

  List<Sample> add(List<Sample> first, List<Sample> second);

  /** The bits that the requester gets. */
  List<Sample> finish(List<Sample> total);
}
