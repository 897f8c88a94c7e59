package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.release.Merger;
import io.authcsher.lake.internal.consumer.release.Veil;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.spark.internal.rules.Clearance;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Row;

/** Merges one part of a result. Nothing leaves it before the authority has charged the query. */
final class MergeTask implements Function2<Integer, Iterator<byte[]>, Iterator<Row>> {
  private static final long serialVersionUID = 1;

  private record Veils(Map<Integer, Veil> byInput) {}

  private final Settings settings;
  private final byte[] head;
  private final String veils;
  private final String asked;
  private final boolean inOrder;

  /** The flag promises that no other part is merged before the first one has been taken. */
  MergeTask(Settings settings, byte[] head, List<Stage> stages, Asked asked, boolean inOrder) {
    Map<Integer, Veil> byInput = new HashMap<>();
    for (int input = 0; input < stages.size(); input++) {
      if (stages.get(input) instanceof FragmentStage stage && stage.plan().veil() != null) {
        byInput.put(input, stage.plan().veil());
      }
    }
    this.settings = settings;
    this.head = head;
    this.inOrder = inOrder;
    this.veils = Json.write(new Veils(byInput));
    this.asked = Asked.CODEC.toText(asked);
  }

  @Override
  public Iterator<Row> call(Integer part, Iterator<byte[]> pieces) {
    TableReader consumer = Kernel.of(settings).consumer();
    // Charging only now spares the budget of a retrieval that failed. All parts share one charge.
    if (part == 0 || !inOrder) {
      Asked query = Asked.CODEC.fromText(asked);
      new Clearance(consumer.permission(query.application()), query).release();
    }
    return Iterators.map(
        Merger.merge(
            consumer.keys().signer(),
            (Piece.Head) Piece.read(head),
            part,
            Json.read(veils, Veils.class).byInput(),
            pieces),
        ResultFrames::rowOf);
  }
}
