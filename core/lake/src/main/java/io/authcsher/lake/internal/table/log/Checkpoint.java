package io.authcsher.lake.internal.table.log;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Threads;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A whole version of a table, which a later commit vouches for, so that readers need no commit up
 * to it.
 */
public record Checkpoint(long version, Schema schema, Map<String, Long> epochs, List<Part> parts) {
  private static final int PART_FILES = 1000;
  private static final ExecutorService READERS =
      Executors.newFixedThreadPool(8, Threads.daemons("authcsher-checkpoint"));

  /** This is the header of a part. */
  public static final Codec<List<DataFile>> LISTING = list(DataFile.CODEC).inField("files");

  static final Codec<Checkpoint> CODEC =
      Codec.object(
          (checkpoint, out) ->
              out.put("version", LONG, checkpoint.version)
                  .put("schema", Schema.CODEC, checkpoint.schema)
                  .put("epochs", map(LONG), checkpoint.epochs)
                  .put("parts", list(Part.CODEC), checkpoint.parts),
          in ->
              new Checkpoint(
                  in.get("version", LONG),
                  in.get("schema", Schema.CODEC),
                  in.get("epochs", map(LONG)),
                  in.get("parts", list(Part.CODEC))));

  /**
   * Consecutive files.
   *
   * @param first with the count and the fingerprint, tells a later checkpoint that it can use the
   *     part again
   */
  public record Part(UUID id, int bytes, String sha256, UUID first, int files, String fingerprint) {
    private static final Codec<Part> CODEC =
        Codec.object(
            (part, out) ->
                out.put("id", ID, part.id)
                    .put("bytes", INT, part.bytes)
                    .put("sha256", TEXT, part.sha256)
                    .put("first", ID, part.first)
                    .put("files", INT, part.files)
                    .put("fingerprint", TEXT, part.fingerprint),
            in ->
                new Part(
                    in.get("id", ID),
                    in.get("bytes", INT),
                    in.get("sha256", TEXT),
                    in.get("first", ID),
                    in.get("files", INT),
                    in.get("fingerprint", TEXT)));

    public Part {
      Stream.of(id, sha256, first, fingerprint).forEach(Objects::requireNonNull);
      if (bytes < 0 || bytes == Integer.MAX_VALUE || files < 1) {
        throw new IllegalArgumentException("no such part");
      }
    }

    public String name() {
      return Commit.FOLDER + "/" + id + ".checkpoint";
    }
  }

  public Checkpoint {
    requireNonNull(schema);
    epochs = Map.copyOf(epochs);
    parts = List.copyOf(parts);
  }

  /**
   * Stores only the parts that differ from the last checkpoint's, so its cost follows the change.
   */
  public static Checkpoint write(Store store, Snapshot table) {
    Map<UUID, Part> reusable = new HashMap<>();
    if (table.checkpoint() != null) {
      table.checkpoint().parts().stream()
          .filter(part -> 2 * part.files() >= PART_FILES)
          .forEach(part -> reusable.put(part.first(), part));
    }
    List<DataFile> files = table.files();
    IntFunction<Optional<Part>> reusableAt =
        at ->
            Optional.ofNullable(reusable.get(files.get(at).id()))
                .filter(
                    part ->
                        part.fingerprint()
                            .equals(
                                fingerprint(
                                    files.subList(at, Math.min(files.size(), at + part.files())))));
    List<Part> parts = new ArrayList<>();
    for (int start = 0; start < files.size(); start += parts.get(parts.size() - 1).files()) {
      Part part = reusableAt.apply(start).orElse(null);
      if (part == null) {
        int limit = Math.min(files.size(), start + PART_FILES);
        part =
            store(
                store,
                files.subList(
                    start,
                    IntStream.range(start + 1, limit)
                        .filter(at -> reusableAt.apply(at).isPresent())
                        .findFirst()
                        .orElse(limit)));
      }
      parts.add(part);
    }
    return new Checkpoint(table.head().version(), table.schema(), table.epochs(), parts);
  }

  List<DataFile> files(Location table, TableLog.Source source) {
    List<DataFile> files =
        Threads.map(READERS, parts, part -> read(table, source, part)).stream()
            .flatMap(List::stream)
            .toList();
    if (!files.stream().allMatch(file -> file.fits(schema))) {
      throw Format.CHECKPOINT.damaged();
    }
    return files;
  }

  private static Part store(Store store, List<DataFile> files) {
    byte[] bytes = Format.CHECKPOINT.encode(LISTING, files);
    Part part =
        new Part(
            RandomIds.next(),
            bytes.length,
            Sha256.hex(bytes),
            files.get(0).id(),
            files.size(),
            fingerprint(files));
    store.createFresh(part.name(), bytes);
    return part;
  }

  private static List<DataFile> read(Location table, TableLog.Source source, Part part) {
    byte[] bytes =
        source
            .read(table, part.name(), 0, part.bytes() + 1)
            .filter(found -> Sha256.hex(found).equals(part.sha256()))
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The checkpoint %s of table %s is missing, or is not the one that was acknowledged. Restore the table's _log folder from a backup."
                            .formatted(part.name(), quote(table))));
    return Format.CHECKPOINT.decode(bytes, LISTING).header();
  }

  private static String fingerprint(List<DataFile> files) {
    return Sha256.hex(files.stream().map(DataFile::tags).toList().toString().getBytes(UTF_8));
  }
}
