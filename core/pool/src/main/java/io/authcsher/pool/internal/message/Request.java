package io.authcsher.pool.internal.message;

import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.pool.internal.record.Messages;
import java.util.List;

/**
 * Holds a question, with the keys that it needs, all made for it alone. A part that it does not
 * need is empty.
 *
 * @param note the question and its threshold, encrypted for the requester
 */
public record Request(
    Question question,
    byte[] note,
    byte[] publicKey,
    byte[] query,
    byte[] productKey,
    byte[] gateKey) {
  public static final int MAX_BYTES = 1 << 25;

  public static Request fromBytes(byte[] bytes) {
    Format.Message<Question> message =
        Format.POOL_REQUEST.decodeWithChecksum(bytes, Question.CODEC);
    List<byte[]> parts = message.parts();
    return Messages.parse(
        Format.POOL_REQUEST,
        () ->
            new Request(
                message.header(),
                parts.get(0),
                parts.get(1),
                parts.get(2),
                parts.get(3),
                parts.get(4)));
  }

  public byte[] toBytes() {
    return Format.POOL_REQUEST.encodeWithChecksum(
        Question.CODEC, question, List.of(note, publicKey, query, productKey, gateKey));
  }
}
