package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.piece.Listing;
import java.util.List;

/** Says what the tasks of one {@link QueryInput} will make of its rows. */
sealed interface InputPlan permits InputPlan.Clear, SumsPlan {
  Listing listing();

  /** Returns about the most that its pieces can come to. */
  double mostBytes();

  /** Returns all that its tasks will read, whatever the engine's plan had foreseen. */
  List<TableRead> reads();

  /** Rows of clear values are listed as they are. */
  record Clear(QueryInput input) implements InputPlan {
    @Override
    public Listing listing() {
      return Listing.ofClear(input.keys());
    }

    @Override
    public double mostBytes() {
      return input.inEachTask(KeyColumns.sizeOf(input.keys(), 0)).stream()
          .mapToDouble(size -> size[0])
          .sum();
    }

    @Override
    public List<TableRead> reads() {
      return input.clearReads();
    }
  }
}
