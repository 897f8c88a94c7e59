package io.authcsher.dataflow.internal.trusted;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.protocol.wire.Replicas;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.util.List;
import java.util.stream.Stream;

/** Calls a trusted module in another process. Tickets admit the caller, so it sends no token. */
public record HttpOracle(Replicas module) implements Oracle {
  public static final String ROUTE = "/v1/dataflow";
  public static final int MAX_BYTES = 96 << 20;

  private static final int MAX_REPLY_BYTES = 512 << 20;

  public record Request(byte[] conversionData, List<Call> calls) {
    public static final Codec<Request> CODEC =
        Codec.object(
            (request, out) ->
                out.put("conversionData", BYTES, request.conversionData)
                    .put("calls", list(Call.CODEC), request.calls),
            in -> new Request(in.get("conversionData", BYTES), in.get("calls", list(Call.CODEC))));

    public Request {
      requireNonNull(conversionData);
      calls.forEach(call -> requireNonNull(call.ticket()));
      if (calls.size() > MAX_CALLS) {
        throw new IllegalArgumentException("too many calls");
      }
    }
  }

  public static HttpOracle at(String url, Trust trust) {
    if (url.contains(",")) {
      throw new InvalidInputException(
          "A trusted module remembers each run, so it has no replicas. Give one URL.");
    }
    return new HttpOracle(new Replicas(Service.TRUSTED, url, trust, () -> "none"));
  }

  @Override
  public List<Reply> answer(byte[] conversionData, List<Call> calls) {
    long shown =
        calls.stream()
            .flatMap(call -> call.shown().stream())
            .mapToLong(bytes -> bytes.length)
            .sum();
    if (calls.size() > 1 && shown > MAX_BYTES / 8) {
      return Stream.of(
              calls.subList(0, calls.size() / 2), calls.subList(calls.size() / 2, calls.size()))
          .flatMap(half -> answer(conversionData, half).stream())
          .toList();
    }
    byte[] reply =
        module
            .fetch(
                ROUTE, Request.CODEC.toBytes(new Request(conversionData, calls)), MAX_REPLY_BYTES)
            .orElseThrow();
    return list(Reply.CODEC).fromBytes(reply);
  }
}
