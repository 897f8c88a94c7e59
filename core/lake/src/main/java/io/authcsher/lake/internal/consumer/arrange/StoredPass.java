package io.authcsher.lake.internal.consumer.arrange;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.protocol.wire.Run;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Lanes as they are stored: a record's slot is its lane. Both schemes can check such a pass, slot
 * by slot.
 */
public final class StoredPass implements Pass {
  private final List<DataFile> files;
  private final List<Run> runs;
  private final IntFunction<List<RowGroups.Group>> groups;
  private final boolean summed;
  private final int[] fileOfSlot;
  private final String fingerprint;

  /** Takes the groups of each row. They are added up over rows if the pass is summed. */
  StoredPass(
      List<DataFile> files,
      List<Run> runs,
      IntFunction<List<RowGroups.Group>> groups,
      boolean summed) {
    this.files = List.copyOf(files);
    this.runs = List.copyOf(runs);
    this.groups = groups;
    this.summed = summed;
    this.fileOfSlot =
        runs.stream()
            .flatMapToInt(run -> IntStream.range(0, run.lanes()).map(lane -> run.file()))
            .toArray();
    this.fingerprint = fingerprintOf(files, runs);
  }

  public List<Run> runs() {
    return runs;
  }

  @Override
  public List<DataFile> files(int side) {
    return files;
  }

  @Override
  public int rows() {
    DataFile file = files.get(runs.get(0).file());
    return file.geometry().stripe(runs.get(0).stripe(), file.records()).depth();
  }

  @Override
  public Row row(int index) {
    return new Row(
        index,
        List.of(fileOfSlot),
        groups.apply(index).stream()
            .map(
                group ->
                    new Row.Slice(
                        summed
                            ? new Destination.Group(group.key())
                            : new Destination.Block(
                                group.key(),
                                fingerprint + "/" + index,
                                group.live(),
                                group.lists()),
                        group.live(),
                        !summed))
            .toList(),
        Row.Weights.NONE);
  }

  /** Stored blocks carry this, so its text must not change. */
  private static String fingerprintOf(List<DataFile> files, List<Run> runs) {
    String text =
        "["
            + list(ID).toText(files.stream().map(DataFile::id).toList())
            + ","
            + list(Run.CODEC).toText(runs)
            + "]";
    return Sha256.hex(text.getBytes(UTF_8));
  }
}
