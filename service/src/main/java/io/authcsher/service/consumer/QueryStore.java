package io.authcsher.service.consumer;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.common.store.Stores;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queries and results that outlast the service. A query is in queries/CHARGE before it starts.
 * Each attempt writes to a folder runs/RUN of its own, and ends/CHARGE then names the only one that
 * may be fetched. That file can be made only once, so one charge never gives two noisy answers.
 */
final class QueryStore {
  static final int CHUNK_BYTES = 4 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(QueryStore.class);
  private static final int MAX_STARTS = 12;
  private static final String QUERIES = "queries";
  private static final String ENDS = "ends";
  private static final String RUNS = "runs";
  private static final int MAX_RECORD_BYTES = 16 << 20;
  private static final Pattern OWN_NAME =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final Codec<Instant> TIME = LONG.as(Instant::ofEpochMilli, Instant::toEpochMilli);

  /** The service draws the charge id, and no application sees it. */
  record Asked(UUID charge, String application, Submission submission, Instant time) {
    static final Codec<Asked> CODEC =
        Codec.object(
            (asked, out) ->
                out.put("charge", ID, asked.charge)
                    .put("application", TEXT, asked.application)
                    .put("query", Submission.CODEC, asked.submission)
                    .put("timeMillis", TIME, asked.time),
            in ->
                new Asked(
                    in.get("charge", ID),
                    in.get("application", TEXT),
                    in.get("query", Submission.CODEC),
                    in.get("timeMillis", TIME)));
  }

  /** The run is absent if there is no result. */
  record End(QueryStatus status, @Nullable UUID run, Instant time) {
    static final Codec<End> CODEC =
        Codec.object(
            (end, out) ->
                out.put("status", QueryStatus.CODEC, end.status)
                    .optional("run", ID, end.run)
                    .put("timeMillis", TIME, end.time),
            in ->
                new End(
                    in.get("status", QueryStatus.CODEC),
                    in.optional("run", ID),
                    in.get("timeMillis", TIME)));
  }

  private final Location root;
  private final Store store;

  QueryStore(Stores stores, Location root) {
    this(stores.at(root), root);
  }

  QueryStore(Store store, Location root) {
    this.root = root;
    this.store = store;
  }

  void add(Asked query) {
    store.createFresh(
        QUERIES + "/" + query.charge(), Format.SUBMITTED_QUERY.encode(Asked.CODEC, query));
  }

  /** Returns them oldest first. */
  List<Asked> all() {
    return idsIn(QUERIES).stream()
        .flatMap(
            charge ->
                read(QUERIES + "/" + charge, Format.SUBMITTED_QUERY, Asked.CODEC, Optional.empty())
                    .stream())
        .sorted(Comparator.comparing(Asked::time))
        .toList();
  }

  /**
   * Returns how a query ended. A damaged file still counts as an end, since the result may have
   * left.
   */
  Optional<End> endOf(UUID charge, Instant now) {
    QueryStatus lost =
        QueryStatus.failed(
            QueryFailure.Kind.INTEGRITY,
            "The service's record of the result is damaged. Send the query again.");
    return read(
        ENDS + "/" + charge, Format.QUERY_END, End.CODEC, Optional.of(new End(lost, null, now)));
  }

  /** Notes one more start of a query. Returns false if it has had its share. */
  boolean countStart(UUID charge) {
    return startsOf(charge).anyMatch(name -> store.create(name, new byte[1]));
  }

  /** Returns the end that counts, which is an earlier one if there is any. */
  End mark(UUID charge, End end) {
    return store.create(ENDS + "/" + charge, Format.QUERY_END.encode(End.CODEC, end))
        ? end
        : endOf(charge, end.time()).orElseThrow();
  }

  /**
   * The query goes first, since one without an end would be run again. The end of one that had a
   * result stays until it expires, in case a second service on this folder still runs the query.
   */
  void forget(UUID charge, End end) {
    store.delete(QUERIES + "/" + charge);
    startsOf(charge).takeWhile(store::exists).forEach(store::delete);
    if (end.run() == null) {
      store.delete(ENDS + "/" + charge);
    } else {
      deleteRun(end.run());
    }
  }

  /** Deletes the ends from before that time whose queries are gone. */
  void expireEnds(Instant before) {
    Set<UUID> known = Set.copyOf(idsIn(QUERIES));
    for (Store.Item end : store.walk(ENDS)) {
      if (end.written().isBefore(before)
          && idAfter(ENDS, end).filter(charge -> !known.contains(charge)).isPresent()) {
        store.delete(end.name());
      }
    }
  }

  Location folderOf(UUID run) {
    return root.resolve(RUNS + "/" + run);
  }

  long bytesOf(UUID run) {
    return filesOf(run).stream().mapToLong(Store.Item::bytes).sum();
  }

  /** Writes a run's files as a ZIP archive, which it does not end if a file has gone. */
  void send(UUID run, OutputStream out) throws IOException {
    ZipOutputStream archive = new ZipOutputStream(out);
    archive.setLevel(Deflater.NO_COMPRESSION);
    for (Store.Item file : filesOf(run)) {
      archive.putNextEntry(new ZipEntry(file.name().substring(file.name().lastIndexOf('/') + 1)));
      for (long offset = 0; offset < file.bytes(); offset += CHUNK_BYTES) {
        archive.write(
            store
                .read(file.name(), offset, CHUNK_BYTES)
                .orElseThrow(
                    () -> new IntegrityException("The result was deleted. Send the query again.")));
      }
    }
    archive.close();
  }

  void deleteRun(UUID run) {
    filesOf(run).forEach(file -> store.delete(file.name()));
    store.delete(RUNS + "/" + run); // A local store would keep the empty folder.
  }

  /** Deletes what interrupted attempts have left. */
  void deleteRunsExcept(Set<UUID> wanted) {
    store.walk(RUNS).stream()
        .flatMap(file -> idAfter(RUNS, file).stream())
        .distinct()
        .filter(run -> !wanted.contains(run))
        .forEach(this::deleteRun);
  }

  private static Stream<String> startsOf(UUID charge) {
    return IntStream.range(0, MAX_STARTS).mapToObj(number -> "starts/" + charge + "." + number);
  }

  private List<Store.Item> filesOf(UUID run) {
    return store.walk(RUNS + "/" + run);
  }

  private List<UUID> idsIn(String folder) {
    return store.list(folder).stream().flatMap(name -> idOf(name).stream()).toList();
  }

  private static Optional<UUID> idAfter(String folder, Store.Item item) {
    return idOf(item.name().substring(folder.length() + 1).split("/", 2)[0]);
  }

  private static Optional<UUID> idOf(String name) {
    return Optional.of(name).filter(OWN_NAME.asMatchPredicate()).map(UUID::fromString);
  }

  /** One damaged file must not keep the service from starting. */
  private <T> Optional<T> read(String name, Format format, Codec<T> codec, Optional<T> ifDamaged) {
    Optional<byte[]> bytes = store.read(name, 0, MAX_RECORD_BYTES);
    try {
      return bytes.map(stored -> format.decode(stored, codec).header());
    } catch (RuntimeException malformed) {
      LOG.warn("{} is damaged, so its query is given up.", quote(root.resolve(name)));
      return ifDamaged;
    }
  }
}
