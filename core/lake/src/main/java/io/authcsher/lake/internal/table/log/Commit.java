package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One step of a table's log.
 *
 * @param parent the hash of the previous commit, absent in the first
 * @param schema present if it changes, or if the table starts afresh under a new id
 */
public record Commit(
    String location,
    UUID tableId,
    long version,
    @Nullable String parent,
    long timeMillis,
    @Nullable String action,
    @Nullable Schema schema,
    List<DataFile> added,
    List<UUID> removed,
    @Nullable Epoch epoch,
    @Nullable Checkpoint checkpoint,
    @Nullable Vacuum vacuum) {
  public static final int MAX_BYTES = 64 << 20;
  public static final String FOLDER = "_log";

  public static final Codec<Commit> CODEC =
      Codec.object(
          (commit, out) ->
              out.put("location", TEXT, commit.location)
                  .put("tableId", ID, commit.tableId)
                  .put("version", LONG, commit.version)
                  .optional("parent", TEXT, commit.parent)
                  .put("timeMillis", LONG, commit.timeMillis)
                  .optional("action", TEXT, commit.action)
                  .optional("schema", Schema.CODEC, commit.schema)
                  .put("added", list(DataFile.CODEC), commit.added)
                  .put("removed", list(ID), commit.removed)
                  .optional("epoch", Epoch.CODEC, commit.epoch)
                  .optional("checkpoint", Checkpoint.CODEC, commit.checkpoint)
                  .optional("vacuum", Vacuum.CODEC, commit.vacuum),
          in ->
              new Commit(
                  in.get("location", TEXT),
                  in.get("tableId", ID),
                  in.get("version", LONG),
                  in.optional("parent", TEXT),
                  in.get("timeMillis", LONG),
                  in.optional("action", TEXT),
                  in.optional("schema", Schema.CODEC),
                  in.get("added", list(DataFile.CODEC)),
                  in.get("removed", list(ID)),
                  in.optional("epoch", Epoch.CODEC),
                  in.optional("checkpoint", Checkpoint.CODEC),
                  in.optional("vacuum", Vacuum.CODEC)));

  /**
   * Lists what a vacuum is about to delete. No later commit may add any of it.
   *
   * @param oldest the first version that stays whole
   */
  public record Vacuum(long oldest, List<String> objects) {
    private static final Codec<Vacuum> CODEC =
        Codec.object(
            (vacuum, out) ->
                out.put("oldest", LONG, vacuum.oldest).put("objects", list(TEXT), vacuum.objects),
            in -> new Vacuum(in.get("oldest", LONG), in.get("objects", list(TEXT))));

    public Vacuum {
      objects = List.copyOf(objects);
    }
  }

  public Commit {
    requireNonNull(tableId);
    added = List.copyOf(added);
    removed = List.copyOf(removed);
  }

  /** The hash is in the name, so that a commit that was never acknowledged blocks no other. */
  public static String name(long version, String hash) {
    return FOLDER + "/" + prefix(version) + hash;
  }

  public static String prefix(long version) {
    return String.format(Locale.ROOT, "%020d-", version);
  }
}
