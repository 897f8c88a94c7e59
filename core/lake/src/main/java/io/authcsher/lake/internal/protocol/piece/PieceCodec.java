package io.authcsher.lake.internal.protocol.piece;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.DOUBLE;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.set;

import io.authcsher.he.Primes;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.FieldReader;
import io.authcsher.lake.internal.common.codec.FieldWriter;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import java.time.Instant;
import java.util.List;

final class PieceCodec {
  private static final Codec<Listing.Sum> SUM =
      Codec.object(
          (sum, out) ->
              out.put("decimals", INT, sum.decimals())
                  .put("binaryPlaces", INT, sum.binaryPlaces())
                  .put("primes", INT, sum.primes())
                  .put("encrypted", BOOLEAN, sum.encrypted())
                  .put("margin", DOUBLE, sum.margin()),
          in ->
              new Listing.Sum(
                  in.get("decimals", INT),
                  in.get("binaryPlaces", INT),
                  in.get("primes", INT),
                  in.get("encrypted", BOOLEAN),
                  in.get("margin", DOUBLE)));

  private static final Codec<Listing.Threshold> THRESHOLD =
      Codec.object(
          (threshold, out) ->
              out.put("measure", INT, threshold.measure())
                  .put("factor", DECIMAL, threshold.factor())
                  .put("least", DECIMAL, threshold.least()),
          in ->
              new Listing.Threshold(
                  in.get("measure", INT), in.get("factor", DECIMAL), in.get("least", DECIMAL)));

  private static final Codec<Listing.Cohort> COHORT =
      Codec.object(
          (cohort, out) ->
              out.put("measures", list(INT), cohort.measures())
                  .put("locks", list(INT), cohort.locks())
                  .optional("threshold", THRESHOLD, cohort.threshold()),
          in ->
              new Listing.Cohort(
                  in.get("measures", list(INT)),
                  in.get("locks", list(INT)),
                  in.optional("threshold", THRESHOLD)));
  private static final Codec<Listing> LISTING =
      Codec.object(
          (listing, out) ->
              out.put("keys", list(PublicCodecs.VALUE_TYPE), listing.keys())
                  .put("measures", list(SUM), listing.measures())
                  .optional("key", ID, listing.key())
                  .put("primeBits", INT, listing.primeSize().bits())
                  .put("mostRecords", LONG, listing.mostRecords())
                  .put("merged", BOOLEAN, listing.merged())
                  .put("cohorts", list(COHORT), listing.cohorts()),
          in ->
              new Listing(
                  in.get("keys", list(PublicCodecs.VALUE_TYPE)),
                  in.get("measures", list(SUM)),
                  in.optional("key", ID),
                  new Primes(in.get("primeBits", INT)),
                  in.get("mostRecords", LONG),
                  in.get("merged", BOOLEAN),
                  in.get("cohorts", list(COHORT))));
  private static final Codec<Origin.Source> SOURCE =
      Codec.object(
          (source, out) ->
              out.put("table", TEXT, source.table())
                  .put("version", LONG, source.version())
                  .put("producers", Codecs.map(list(TEXT)), source.producers()),
          in ->
              new Origin.Source(
                  in.get("table", TEXT),
                  in.get("version", LONG),
                  in.get("producers", Codecs.map(list(TEXT)))));

  private static final Codec<Origin> ORIGIN =
      Codec.object(
          (origin, out) ->
              out.put("request", ID, origin.request())
                  .put("consumer", TEXT, origin.consumer())
                  .put("timeMillis", LONG, origin.made().toEpochMilli())
                  .put("query", TEXT, origin.query())
                  .put("sources", list(SOURCE), origin.sources())
                  .put("notes", list(TEXT), origin.notes())
                  .put("noised", BOOLEAN, origin.noised()),
          in ->
              new Origin(
                  in.get("request", ID),
                  in.get("consumer", TEXT),
                  Instant.ofEpochMilli(in.get("timeMillis", LONG)),
                  in.get("query", TEXT),
                  in.get("sources", list(SOURCE)),
                  in.get("notes", list(TEXT)),
                  in.get("noised", BOOLEAN)));

  // A header is read before its parts, so these come back without their bytes.
  private static final Codec<Piece> HEADER = Codec.object(PieceCodec::describe, PieceCodec::parse);
  private static final byte[] NONE = {};

  private PieceCodec() {}

  static byte[] write(Piece piece) {
    List<byte[]> parts = List.of();
    if (piece instanceof Piece.Head head) {
      parts = List.of(head.plan());
    } else if (piece instanceof Piece.Evidence evidence) {
      parts = List.of(evidence.envelope());
    } else if (piece instanceof Piece.Sums sums) {
      parts = sums.ciphertexts();
    } else if (piece instanceof Piece.Groups groups) {
      parts = List.of(groups.bytes());
    } else if (piece instanceof Piece.Rows rows) {
      parts = List.of(rows.bytes());
    } else if (piece instanceof Piece.Locks locks) {
      parts = List.of(locks.bytes());
    }
    return Format.PIECE.encode(HEADER, piece, parts);
  }

  static Piece read(byte[] bytes) {
    Format.Message<Piece> message = Format.PIECE.decode(bytes, HEADER);
    Piece piece = message.header();
    List<byte[]> parts = message.parts();
    if (piece instanceof Piece.Head head && parts.size() == 1) {
      return new Piece.Head(
          head.application(), head.origin(), head.parts(), head.inputs(), parts.get(0));
    }
    if (piece instanceof Piece.Evidence evidence && parts.size() == 1) {
      return new Piece.Evidence(evidence.id(), parts.get(0));
    }
    if (piece instanceof Piece.Sums sums && parts.size() == sums.factors().size()) {
      return new Piece.Sums(
          sums.input(),
          sums.batch(),
          sums.firstSlot(),
          sums.slots(),
          sums.measure(),
          sums.seals(),
          sums.factors(),
          parts);
    }
    if (piece instanceof Piece.Groups groups && parts.size() == 1) {
      return new Piece.Groups(
          groups.input(),
          groups.order(),
          groups.count(),
          groups.records(),
          groups.batches(),
          parts.get(0));
    }
    if (piece instanceof Piece.Locks locks && parts.size() == 1) {
      return new Piece.Locks(locks.input(), locks.order(), locks.index(), parts.get(0));
    }
    if (piece instanceof Piece.Rows rows && parts.size() == 1) {
      return new Piece.Rows(rows.order(), parts.get(0));
    }
    if ((piece instanceof Piece.Attempt || piece instanceof Piece.Tail) && parts.isEmpty()) {
      return piece;
    }
    throw Format.PIECE.damaged();
  }

  private static void describe(Piece piece, FieldWriter out) {
    if (piece instanceof Piece.Head head) {
      out.put("kind", TEXT, "head")
          .put("application", TEXT, head.application())
          .put("origin", ORIGIN, head.origin())
          .put("parts", INT, head.parts())
          .put("inputs", list(LISTING), head.inputs());
    } else if (piece instanceof Piece.Evidence evidence) {
      out.put("kind", TEXT, "seal").put("id", ID, evidence.id());
    } else if (piece instanceof Piece.Sums sums) {
      out.put("kind", TEXT, "sums")
          .put("input", INT, sums.input())
          .put("batch", ID, sums.batch())
          .put("firstSlot", INT, sums.firstSlot())
          .put("slots", INT, sums.slots())
          .put("measure", INT, sums.measure())
          .put("seals", set(ID), sums.seals())
          .put("factors", list(LONG), sums.factors());
    } else if (piece instanceof Piece.Groups groups) {
      out.put("kind", TEXT, "groups")
          .put("input", INT, groups.input())
          .put("order", LONG, groups.order())
          .put("count", INT, groups.count())
          .put("records", LONG, groups.records())
          .put("batches", list(ID), groups.batches());
    } else if (piece instanceof Piece.Rows rows) {
      out.put("kind", TEXT, "rows").put("order", INT, rows.order());
    } else if (piece instanceof Piece.Locks locks) {
      out.put("kind", TEXT, "locks")
          .put("input", INT, locks.input())
          .put("order", LONG, locks.order())
          .put("index", INT, locks.index());
    } else if (piece instanceof Piece.Attempt attempt) {
      out.put("kind", TEXT, "attempt").put("id", LONG, attempt.id());
    } else if (piece instanceof Piece.Tail tail) {
      out.put("kind", TEXT, "tail")
          .put("part", INT, tail.part())
          .put("head", TEXT, tail.head())
          .put("pieces", list(TEXT), tail.pieces())
          .put("attempts", LONG, tail.attempts());
    }
  }

  private static Piece parse(FieldReader in) {
    return switch (in.get("kind", TEXT)) {
      case "head" ->
          new Piece.Head(
              in.get("application", TEXT),
              in.get("origin", ORIGIN),
              in.get("parts", INT),
              in.get("inputs", list(LISTING)),
              NONE);
      case "seal" -> new Piece.Evidence(in.get("id", ID), NONE);
      case "sums" ->
          new Piece.Sums(
              in.get("input", INT),
              in.get("batch", ID),
              in.get("firstSlot", INT),
              in.get("slots", INT),
              in.get("measure", INT),
              in.get("seals", set(ID)),
              in.get("factors", list(LONG)),
              List.of());
      case "groups" ->
          new Piece.Groups(
              in.get("input", INT),
              in.get("order", LONG),
              in.get("count", INT),
              in.get("records", LONG),
              in.get("batches", list(ID)),
              NONE);
      case "locks" ->
          new Piece.Locks(in.get("input", INT), in.get("order", LONG), in.get("index", INT), NONE);
      case "rows" -> new Piece.Rows(in.get("order", INT), NONE);
      case "attempt" -> new Piece.Attempt(in.get("id", LONG));
      case "tail" ->
          new Piece.Tail(
              in.get("part", INT),
              in.get("head", TEXT),
              in.get("pieces", list(TEXT)),
              in.get("attempts", LONG));
      default -> throw new IllegalArgumentException("an unknown kind of piece");
    };
  }
}
