package io.authcsher.lake.internal.consumer;

import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.arrange.Load;
import io.authcsher.lake.internal.consumer.evaluate.Chunks;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.consumer.evaluate.Measure;
import io.authcsher.lake.internal.consumer.release.Veil;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds all that the tasks of one {@link TableFragment} must agree on. It holds no key, but the
 * secrets of a veil.
 *
 * @param tables the table of each side
 * @param target the key and limbs under the first prime, or null if no measure is encrypted
 * @param chunks the positions of the measures that share a pass
 * @param veil present if a rule applies
 */
public record FragmentPlan(
    List<Table> tables,
    @Nullable Target target,
    Columns columns,
    List<ClearInput> inputs,
    List<Measure> measures,
    List<List<Integer>> chunks,
    Listing listing,
    @Nullable Veil veil) {

  List<Measure> measuresOf(List<Integer> chunk) {
    return chunk.stream().map(measures::get).toList();
  }

  Load load(int side) {
    return chunks.stream()
        .map(chunk -> Chunks.loadOf(measuresOf(chunk), columns, side))
        .reduce(Load.NONE, Load::max);
  }
}
