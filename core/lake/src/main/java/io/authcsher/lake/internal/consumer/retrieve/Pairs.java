package io.authcsher.lake.internal.consumer.retrieve;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.format.DigitId;
import io.authcsher.lake.internal.wire.ArrangedRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The ciphertexts of one pass under one scheme. */
public final class Pairs {
  /**
   * A row's rests and carries, as they came from the keeper.
   *
   * @param seal the seal that must be accepted before anything made from them is opened
   */
  public record Pair(byte[] bytes, Masks masks, UUID seal) {}

  private record Source(Retrieval retrieval, int position) {}

  private final Map<ArrangedRequest.Channel, Source> sources = new HashMap<>();
  private final Map<ArrangedRequest.BitChannel, Source> bitSources = new HashMap<>();

  void add(Retrieval retrieval, ArrangedRequest request) {
    add(retrieval, request.channels());
    int position = request.channels().size();
    for (ArrangedRequest.BitChannel channel : request.bitChannels()) {
      bitSources.put(channel, new Source(retrieval, position++));
    }
  }

  void add(Retrieval retrieval, List<ArrangedRequest.Channel> channels) {
    for (int position = 0; position < channels.size(); position++) {
      sources.put(channels.get(position), new Source(retrieval, position));
    }
  }

  /** Returns false for a digit that none of the pass's files has. */
  public boolean has(DigitId digit) {
    return sources.containsKey(new ArrangedRequest.Channel(digit, 0));
  }

  /**
   * Takes rows in order, within a row the digits in the order that they were asked for, and within
   * a digit its targets in order. The pair is valid until the next call.
   *
   * @param again true if another slice of this row will need the pair too
   */
  public Pair receive(int row, DigitId digit, int target, boolean again) {
    Source source = requireNonNull(sources.get(new ArrangedRequest.Channel(digit, target)));
    return source.retrieval().receive(row, source.position(), again);
  }

  /**
   * Takes a row's bits after its digits, in the same order. The pair is valid until the next call.
   */
  public Pair receive(int row, ArrangedRequest.BitChannel channel) {
    Source source = requireNonNull(bitSources.get(channel));
    return source.retrieval().receive(row, source.position(), false);
  }
}
