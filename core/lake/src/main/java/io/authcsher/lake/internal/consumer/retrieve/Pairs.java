package io.authcsher.lake.internal.consumer.retrieve;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.plan.Sides;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntUnaryOperator;

/** The ciphertexts of one pass under one scheme. */
public final class Pairs {
  /**
   * A row's rests and carries, as they came from the keeper.
   *
   * @param seal the seal that must be accepted before anything made from them is opened
   */
  public record Pair(WirePair wire, Masks masks, UUID seal) {}

  /** The operator gives a row's number in the reply, or -1 if the reply leaves the row out. */
  private record Source(Retrieval retrieval, int position, IntUnaryOperator rows) {
    Pair receive(int row, boolean again) {
      return retrieval.receive(rows.applyAsInt(row), position, again);
    }
  }

  private final Map<ArrangedRequest.Channel, Source> sources = new HashMap<>();
  private final Map<ArrangedRequest.BitChannel, Source> bitSources = new HashMap<>();

  /** Returns the pairs of all sides together. */
  public static Pairs joined(List<Pairs> sides) {
    Pairs all = new Pairs();
    for (Pairs side : sides) {
      all.sources.putAll(side.sources);
      all.bitSources.putAll(side.bitSources);
    }
    return all;
  }

  void add(Retrieval retrieval, ArrangedRequest request, int side, int[] rows) {
    IntUnaryOperator onSide = id -> Sides.column(side, id);
    int position = 0;
    for (ArrangedRequest.Channel channel : request.channels()) {
      sources.put(
          new ArrangedRequest.Channel(channel.digit().renumbered(onSide), channel.prime()),
          new Source(retrieval, position++, row -> rows[row]));
    }
    for (ArrangedRequest.BitChannel channel : request.bitChannels()) {
      bitSources.put(
          new ArrangedRequest.BitChannel(
              channel.bits().renumbered(onSide), channel.prime(), channel.pair()),
          new Source(retrieval, position++, row -> rows[row]));
    }
  }

  void add(Retrieval retrieval, List<ArrangedRequest.Channel> channels) {
    for (int position = 0; position < channels.size(); position++) {
      sources.put(channels.get(position), new Source(retrieval, position, row -> row));
    }
  }

  /**
   * Returns false for a digit that none of the pass's files has, and in a row that has no record on
   * the digit's side.
   */
  public boolean has(int row, DigitId digit) {
    Source source = sources.get(new ArrangedRequest.Channel(digit, 0));
    return source != null && source.rows().applyAsInt(row) >= 0;
  }

  /**
   * Takes rows in order, within a row the digits in the order that they were asked for, and within
   * a digit its targets in order. The pair is valid until the next call.
   *
   * @param again true if another slice of this row will need the pair too
   */
  public Pair receive(int row, DigitId digit, int target, boolean again) {
    return requireNonNull(sources.get(new ArrangedRequest.Channel(digit, target)))
        .receive(row, again);
  }

  /**
   * Takes a row's bits after its digits, in the same order. A couple of bits can span two pairs, so
   * their ciphertexts stay valid until the call after the next.
   */
  public Pair receive(int row, ArrangedRequest.BitChannel channel) {
    return requireNonNull(bitSources.get(channel)).receive(row, false);
  }
}
