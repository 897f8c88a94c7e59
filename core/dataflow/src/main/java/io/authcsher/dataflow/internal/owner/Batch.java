package io.authcsher.dataflow.internal.owner;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Lists the inputs of one file, as their tickets describe them.
 *
 * @param numbered false for an empty file and for tickets of 0.1.0, which cannot show that they are
 *     complete and in order. The id is then a hash of the inputs' ids.
 */
public record Batch(UUID id, List<UUID> inputs, boolean numbered) {
  /** Throws if a ticket is repeated, or if one has a position and they are not a whole batch. */
  static Batch of(List<Ticket> tickets) {
    List<UUID> inputs = tickets.stream().map(Ticket::id).toList();
    if (inputs.stream().distinct().count() < inputs.size()) {
      throw edited();
    }
    if (tickets.stream().allMatch(ticket -> ticket.position() == null)) {
      return new Batch(hashOf(inputs), inputs, false);
    }
    Ticket.Position first = tickets.get(0).position();
    if (first == null
        || !IntStream.range(0, tickets.size())
            .allMatch(
                row ->
                    new Ticket.Position(first.batch(), row, tickets.size())
                        .equals(tickets.get(row).position()))) {
      throw edited();
    }
    return new Batch(first.batch(), inputs, true);
  }

  static IntegrityException edited() {
    return new IntegrityException(
        "The inputs are not as they were encrypted for this program: a row was changed, moved,"
            + " dropped or added. Use your own copy of the file, or encrypt the rows again.");
  }

  private static UUID hashOf(List<UUID> inputs) {
    String text = inputs.stream().map(UUID::toString).collect(Collectors.joining(","));
    ByteBuffer hash = ByteBuffer.wrap(Sha256.of(text.getBytes(UTF_8)));
    return new UUID(hash.getLong(), hash.getLong());
  }
}
