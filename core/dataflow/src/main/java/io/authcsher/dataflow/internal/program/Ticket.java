package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONGS;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A ticket is the owner's permission to run a program on one row.
 *
 * @param arguments for each parameter, a public one's values or a protected one's length alone
 * @param stored which encryption of the stored parameters to use
 * @param attempts how many runs may start from it, each under a nonce of its own
 * @param position null for stored parameters, and for an input of 0.1.0
 */
public record Ticket(
    UUID id,
    UUID program,
    List<long[]> arguments,
    UUID stored,
    int attempts,
    @Nullable Position position) {
  /** Says which row, counted from 0, an input is among the rows that were encrypted together. */
  public record Position(UUID batch, int row, int rows) {
    private static final Codec<Position> CODEC =
        Codec.object(
            (position, out) ->
                out.put("batch", ID, position.batch)
                    .put("row", INT, position.row)
                    .put("rows", INT, position.rows),
            in -> new Position(in.get("batch", ID), in.get("row", INT), in.get("rows", INT)));

    /** Returns the only row of a new batch. */
    public static Position alone() {
      return new Position(RandomIds.next(), 0, 1);
    }
  }

  static final Codec<Ticket> CODEC =
      Codec.object(
          (ticket, out) ->
              out.put("id", ID, ticket.id)
                  .put("program", ID, ticket.program)
                  .put("arguments", list(LONGS), ticket.arguments)
                  .put("stored", ID, ticket.stored)
                  .put("attempts", INT, ticket.attempts)
                  .optional("position", Position.CODEC, ticket.position),
          in ->
              new Ticket(
                  in.get("id", ID),
                  in.get("program", ID),
                  in.get("arguments", list(LONGS)),
                  in.get("stored", ID),
                  in.get("attempts", INT),
                  in.optional("position", Position.CODEC)));
}
