package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.codec.Codecs.ID;
import static io.authcsher.lake.internal.codec.Codecs.INT;
import static io.authcsher.lake.internal.codec.Codecs.LONGS;
import static io.authcsher.lake.internal.codec.Codecs.list;

import io.authcsher.lake.internal.codec.Codec;
import java.util.List;
import java.util.UUID;

/**
 * The owner's permission to run a program on one row.
 *
 * @param arguments for each parameter, a public one's values or a hidden one's length alone
 * @param stored which encryption of the stored parameters to use
 * @param attempts how many runs may start from it, each under a nonce of its own
 */
public record Ticket(UUID id, UUID program, List<long[]> arguments, UUID stored, int attempts) {
  static final Codec<Ticket> CODEC =
      Codec.object(
          (ticket, out) ->
              out.put("id", ID, ticket.id)
                  .put("program", ID, ticket.program)
                  .put("arguments", list(LONGS), ticket.arguments)
                  .put("stored", ID, ticket.stored)
                  .put("attempts", INT, ticket.attempts),
          in ->
              new Ticket(
                  in.get("id", ID),
                  in.get("program", ID),
                  in.get("arguments", list(LONGS)),
                  in.get("stored", ID),
                  in.get("attempts", INT)));
}
