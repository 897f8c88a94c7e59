package io.authcsher.lake.internal.protocol.wire;

import io.authcsher.he.Context;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A request for a stream of ciphertexts. The stream holds pairs: a rest and then its carry. */
public sealed interface Request permits PassRequest, ArrangedRequest {
  int MAX_BYTES = 16 << 20;
  int MAX_DIGITS = 5120;

  /** A pair's row, and its place among the pairs of that row. */
  record Position(int row, int channel) {}

  Location table();

  /** Returns the key and the limbs of the reply. */
  Target target();

  List<ShareLayout> files();

  List<DigitId> digits();

  /** Returns how many pairs to leave out, after a broken stream. */
  int firstPair();

  int pairs();

  default Position positionOf(int pair) {
    return new Position(pair / digits().size(), pair % digits().size());
  }

  /** Returns what a pair of the reply is encrypted under. None has more limbs than the first. */
  default Target targetOf(int pair) {
    return target();
  }

  default int pairBytes(int pair, Context context) {
    return 2 * context.wireBytes(targetOf(pair).limbs());
  }

  /** Returns the size of all pairs from the first one on. */
  default long replyBytes(Context context) {
    return (long) (pairs() - firstPair()) * pairBytes(0, context);
  }

  /** Returns the same request from that pair on, with a fresh nonce. */
  Request from(int pair);

  byte[] toBytes();

  /** Throws an {@link InvalidInputException} unless a keeper can serve it within its limits. */
  void requireServable(int slots);

  InputStream sendTo(Keeper keeper) throws IOException;

  static Request read(byte[] bytes) {
    return Format.ARRANGED_REQUEST.starts(bytes)
        ? ArrangedRequest.read(bytes)
        : PassRequest.read(bytes);
  }

  /** Ties a reply to its request, so that a stale one is an error and not a rejection. */
  default byte[] streamHeader() {
    return ByteBuffer.allocate(Format.PREFIX_BYTES + Sha256.BYTES)
        .put(Format.PASS_STREAM.prefix())
        .put(Sha256.of(toBytes()))
        .array();
  }

  /** Returns the names of the columns that it reads of each producer's files. */
  default Map<String, Set<String>> columnsByProducer() {
    Set<DigitId> wanted = Set.copyOf(digits());
    Map<String, Set<String>> columns = new TreeMap<>();
    for (ShareLayout file : files()) {
      Set<String> names = columns.computeIfAbsent(file.producer(), producer -> new TreeSet<>());
      file.digits().stream()
          .filter(digit -> wanted.contains(digit.id()))
          .forEach(digit -> names.add(digit.columnName()));
    }
    return columns;
  }

  static InvalidInputException invalid(String why) {
    return new InvalidInputException(
        "The pass request is invalid: %s. Use the same release for consumer and keeper."
            .formatted(why));
  }
}
