package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Access;
import io.authcsher.lake.internal.authority.Head;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.store.Store;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Every table's acknowledged commits. The authority reads each itself, so no writer can fork a
 * table or take it over.
 */
final class Heads {
  static final String FOLDER = "heads";
  private static final String CLAIMS = "tables";
  private static final int MAX_NAME = 800;
  private static final Codec<String> CLAIM = TEXT.inField("table");

  /**
   * The fields of a commit that the authority reads.
   *
   * @param checkpoint the version that its checkpoint covers
   * @param vacuum the oldest version that its vacuum keeps whole
   */
  record CommitHeader(
      String location,
      UUID tableId,
      long version,
      @Nullable String parent,
      boolean hasSchema,
      boolean drops,
      @Nullable Long checkpoint,
      @Nullable Long vacuum) {
    static final Codec<CommitHeader> CODEC =
        Codec.readOnly(
            in ->
                new CommitHeader(
                    in.get("location", TEXT),
                    in.get("tableId", ID),
                    in.get("version", LONG),
                    in.optional("parent", TEXT),
                    in.has("schema"),
                    Head.DROP.equals(in.optional("action", TEXT)),
                    in.optional("checkpoint", LONG.inField("version")),
                    in.optional("vacuum", LONG.inField("oldest"))));

    CommitHeader {
      requireNonNull(tableId);
      if (location.length() > MAX_NAME || version < 0) {
        throw new IllegalArgumentException("no such table or version");
      }
    }
  }

  private final Store store;
  private final InstantSource clock;
  private final Ends ends = new Ends();

  Heads(Store store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  Optional<Head> latest(String table) {
    return at(table, ends.sizeOf(ledger(table)) - 1);
  }

  Optional<Head> at(String table, long version) {
    return ledger(table).at(version);
  }

  Optional<String> tableOf(UUID id) {
    return claims(id).at(0);
  }

  /** Returns the tables that exist, among those whose location starts like that. */
  List<String> live(String prefix) {
    return Ledger.under(store, CLAIMS).stream()
        .flatMap(folder -> new Ledger<>(store, folder, CLAIM).at(0).stream())
        .filter(table -> table.startsWith(prefix))
        .distinct()
        .filter(this::isLive)
        .toList();
  }

  boolean isLive(String table) {
    return latest(table).filter(head -> !head.dropped()).isPresent();
  }

  boolean advance(Party writer, byte[] commit, Access access) {
    String name = writer.caller().name();
    Signed signed =
        Signed.verify(commit, signer -> signer.equals(name) ? writer.currentKeys() : List.of())
            .orElseThrow(
                () ->
                    new DeniedException(
                        "The commit is not signed with the current key of %s. Repeat the write."
                            .formatted(writer.caller())));
    CommitHeader header = Format.COMMIT.decode(signed.payload(), CommitHeader.CODEC).header();
    Head parent = at(header.location(), header.version() - 1).orElse(null);
    if (parent == null ? header.version() != 0 : !parent.hash().equals(header.parent())) {
      throw new IntegrityException(
          "The commit does not follow an acknowledged one. If the key authority was restored,"
              + " repeat the write.");
    }
    boolean starts = parent == null || !parent.tableId().equals(header.tableId());
    if (parent != null) {
      if (starts || header.hasSchema() || header.checkpoint() != null) {
        Access.requireOwner(parent, name);
      }
      access.requireWriter(parent, name);
    }
    Head head = headOf(header, Sha256.hex(commit), name, parent, starts);
    if (starts) {
      claim(header);
    }
    return ledger(header.location()).create(header.version(), head)
        || at(header.location(), header.version()).orElseThrow().hash().equals(head.hash());
  }

  private Head headOf(
      CommitHeader header, String hash, String writer, @Nullable Head parent, boolean starts) {
    long version = header.version();
    long lastBase = parent == null ? 0 : parent.base();
    boolean wasDropped = parent != null && parent.dropped();
    // No version of a dropped table can be read through the one that follows it.
    long lastOldest =
        starts && (header.drops() || wasDropped) ? version : parent == null ? 0 : parent.oldest();
    long base = starts ? version : header.checkpoint() != null ? header.checkpoint() + 1 : lastBase;
    long oldest =
        header.vacuum() == null || parent == null || !parent.owner().equals(writer)
            ? lastOldest
            : Math.max(lastOldest, header.vacuum());
    if ((starts && !header.hasSchema()) || base < lastBase || base > version || oldest > version) {
      throw Format.COMMIT.damaged();
    }
    return new Head(
        header.location(),
        header.tableId(),
        version,
        hash,
        parent == null ? writer : parent.owner(),
        writer,
        Math.max(clock.millis(), parent == null ? 0 : parent.timeMillis()),
        base,
        oldest,
        header.vacuum() != null ? version : parent == null ? -1 : parent.lastVacuum(),
        header.hasSchema() ? version : parent == null ? -1 : parent.lastSchema(),
        starts ? header.drops() : wasDropped);
  }

  /** Keys derive from a table's id, so a grant for one table must not reach another through it. */
  private void claim(CommitHeader header) {
    if (!claims(header.tableId()).create(0, header.location())
        && !tableOf(header.tableId()).orElseThrow().equals(header.location())) {
      throw new DeniedException("The commit uses the id of another table. Repeat the write.");
    }
  }

  private Ledger<String> claims(UUID id) {
    return new Ledger<>(store, CLAIMS + "/" + id, CLAIM);
  }

  private Ledger<Head> ledger(String table) {
    return new Ledger<>(store, FOLDER + "/" + Sha256.hex(table.getBytes(UTF_8)), Head.CODEC);
  }
}
