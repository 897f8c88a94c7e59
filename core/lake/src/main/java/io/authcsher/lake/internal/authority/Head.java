package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * An acknowledged commit of a table.
 *
 * @param owner the producer that created the table
 * @param timeMillis by the authority's clock, and never before the parent's
 * @param base the first commit that a reader needs: the table's start, or the one after a
 *     checkpoint
 * @param oldest the first version that the owner's vacuum has left
 * @param lastVacuum the version of the latest vacuum, or -1
 * @param lastSchema the version of the latest commit with a schema, or -1 if none is known
 * @param dropped true if the table has ended, so that its owner can create another in its place
 */
public record Head(
    String location,
    UUID tableId,
    long version,
    String hash,
    String owner,
    String writer,
    long timeMillis,
    long base,
    long oldest,
    long lastVacuum,
    long lastSchema,
    boolean dropped) {
  /** The action of the commit that ends a table. */
  public static final String DROP = "drop";

  public static final Codec<Head> CODEC =
      Codec.object(
          (head, out) ->
              out.put("location", TEXT, head.location)
                  .put("tableId", ID, head.tableId)
                  .put("version", LONG, head.version)
                  .put("hash", TEXT, head.hash)
                  .put("owner", TEXT, head.owner)
                  .put("writer", TEXT, head.writer)
                  .put("timeMillis", LONG, head.timeMillis)
                  .put("base", LONG, head.base)
                  .put("oldest", LONG, head.oldest)
                  .put("lastVacuum", LONG, head.lastVacuum)
                  .optional("lastSchema", LONG, head.lastSchema < 0 ? null : head.lastSchema)
                  .optional("dropped", BOOLEAN, head.dropped ? true : null),
          in ->
              new Head(
                  in.get("location", TEXT),
                  in.get("tableId", ID),
                  in.get("version", LONG),
                  in.get("hash", TEXT),
                  in.get("owner", TEXT),
                  in.get("writer", TEXT),
                  in.get("timeMillis", LONG),
                  in.get("base", LONG),
                  in.get("oldest", LONG),
                  in.get("lastVacuum", LONG),
                  in.getOrDefault("lastSchema", LONG, -1L),
                  in.getOrDefault("dropped", BOOLEAN, false)));

  public Head {
    Stream.of(location, tableId, hash, owner, writer).forEach(Objects::requireNonNull);
  }
}
