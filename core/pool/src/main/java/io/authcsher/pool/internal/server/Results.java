package io.authcsher.pool.internal.server;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvProductKey;
import io.authcsher.he.Keystream;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.record.Upload;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Computes what a query gives for one record, and the parts of that which a requester may get. */
final class Results {
  private final Question question;

  private final @Nullable Bfv query;
  private final @Nullable BfvProductKey productKey;
  private final @Nullable Bfv publicKey;

  Results(Request request) {
    this.question = request.question();
    boolean multiplies = question.kind() != Question.Kind.SUM;
    this.query = multiplies ? Bfv.fromBytes(request.query()) : null;
    this.productKey =
        multiplies && question.scenario() != Scenario.KEY_PER_RECORD
            ? BfvProductKey.fromBytes(request.productKey())
            : null;
    this.publicKey =
        question.scenario() == Scenario.COMPACT ? null : Bfv.fromBytes(request.publicKey());
  }

  /**
   * Returns the query's result for a record. It is noise if the record is under another key than
   * the query.
   */
  Bfv of(Upload record) {
    return query == null
        ? record.ciphertext()
        : query.multiply(
            record.ciphertext(), requireNonNull(productKey == null ? record.key() : productKey));
  }

  /** Returns the id, and the result without the coefficients that would show a template. */
  byte[] entry(UUID record, Bfv result) {
    byte[] excerpt = unlinked(result).excerpt(0, question.resultSize()).toBytes();
    return ByteBuffer.allocate(2 * Long.BYTES + excerpt.length)
        .putLong(record.getMostSignificantBits())
        .putLong(record.getLeastSignificantBits())
        .put(excerpt)
        .array();
  }

  /**
   * Re-randomises a ciphertext under the requester's key, so that a foreign record's owner cannot
   * read it either.
   */
  Bfv unlinked(Bfv ciphertext) {
    return ciphertext.refreshed(requireNonNull(publicKey), Keystream.secret());
  }
}
