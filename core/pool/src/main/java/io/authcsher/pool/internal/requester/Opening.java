package io.authcsher.pool.internal.requester;

import io.authcsher.he.Bfv;
import io.authcsher.he.BfvSecret;
import io.authcsher.he.Excerpt;
import io.authcsher.he.GateSecret;
import io.authcsher.he.Sample;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.pool.ForeignRecordsException;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.Messages;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.Padding;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a response into an answer, with only the results whose padding is zero. */
final class Opening {
  private final Requester requester;
  private final BfvSecret secret;
  private final Response response;
  private final Question question;
  private final int threshold;
  private final Padding padding;

  Opening(Requester requester, Requester.Note note, Response response) {
    this.requester = requester;
    this.secret = requester.recordSecret(note.question());
    this.response = response;
    this.question = note.question();
    this.threshold = note.threshold();
    this.padding = question.padding(response.header().records());
  }

  PoolAnswer answer() {
    return Messages.parse(
        Format.POOL_RESPONSE,
        () ->
            switch (question.scenario()) {
              case DETECT -> detected();
              case KEY_PER_RECORD, KEY_PER_REQUEST -> from(results().filter(this::passes).toList());
              case COMPACT -> compact();
            });
  }

  private PoolAnswer detected() {
    List<ByteBuffer> results = results().toList();
    if (!passes(results.get(0))) {
      throw new ForeignRecordsException(
          "The pool holds a record for another requester, which spoils the result. Ask again in"
              + " another scenario.");
    }
    return from(results.subList(1, results.size()));
  }

  private PoolAnswer compact() {
    GateSecret gates = requester.gateSecret(question.id());
    int[] bits = results().mapToInt(result -> gates.decrypt(Sample.read(result), 2)).toArray();
    if (Arrays.stream(bits).anyMatch(bit -> bit > 1)) {
      throw Format.POOL_RESPONSE.damaged();
    }
    return switch (question.kind()) {
      case MATCH -> new PoolAnswer.Match(bits[0] == 1, List.of());
      case DISTANCE ->
          new PoolAnswer.Distance(
              bits[bits.length - 1] == 1
                  ? OptionalInt.empty()
                  : OptionalInt.of(IntStream.range(0, bits.length).map(i -> bits[i] << i).sum()),
              Map.of());
      case SUM ->
          NumberCode.of(question.layout())
              .sumOf(bits, Padding.bitLength(response.header().records()));
    };
  }

  /**
   * Decrypts the own records' results. Each buffer is positioned at a record's id, and its result
   * comes next.
   */
  private PoolAnswer from(List<ByteBuffer> own) {
    int size = question.resultSize();
    int[] sums = new int[size];
    Map<UUID, Integer> distances = new TreeMap<>();
    for (ByteBuffer in : own) {
      UUID record = new UUID(in.getLong(), in.getLong());
      Excerpt result = Excerpt.read(in, 0, size);
      if (question.kind() == Question.Kind.SUM) {
        Arrays.setAll(sums, i -> sums[i] + secret.decrypt(result.sample(i), NumberCode.PLAIN_BITS));
      } else {
        distances.put(record, secret.decrypt(result.sample(0), Bfv.PRODUCT_BITS));
      }
    }
    List<UUID> matches =
        distances.entrySet().stream()
            .filter(entry -> entry.getValue() <= threshold)
            .map(Map.Entry::getKey)
            .toList();
    return switch (question.kind()) {
      case SUM -> NumberCode.of(question.layout()).sumOf(sums, 0);
      case MATCH -> new PoolAnswer.Match(!matches.isEmpty(), matches);
      case DISTANCE ->
          new PoolAnswer.Distance(
              distances.values().stream().mapToInt(Integer::intValue).min(),
              Collections.unmodifiableMap(distances));
    };
  }

  private boolean passes(ByteBuffer in) {
    return padding.isZero(padding.read(in), secret);
  }

  private Stream<ByteBuffer> results() {
    return response.results().stream().map(ByteBuffer::wrap);
  }
}
