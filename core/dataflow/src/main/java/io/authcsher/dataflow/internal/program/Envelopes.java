package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Encrypts and authenticates what the owner sends to the trusted module by way of the server. */
public record Envelopes(Secret owner) {
  private static final String TICKET = "ticket";
  private static final String CONVERSION_DATA = "conversion-data";

  public byte[] close(Ticket ticket) {
    return close(TICKET, Ticket.CODEC.toText(ticket));
  }

  public byte[] close(ConversionData data) {
    return close(CONVERSION_DATA, ConversionData.CODEC.toText(data) + " ".repeat(data.padding()));
  }

  /** Returns nothing if the bytes are under another key, or are not a ticket. */
  public Optional<Ticket> openTicket(byte[] bytes) {
    return open(TICKET, bytes, Ticket.CODEC);
  }

  /** Returns nothing if the bytes are under another key, or are not conversion data. */
  public Optional<ConversionData> openConversionData(byte[] bytes) {
    return open(CONVERSION_DATA, bytes, ConversionData.CODEC);
  }

  private byte[] close(String kind, String json) {
    UUID id = RandomIds.next();
    return Format.DATAFLOW_ENVELOPE.encode(
        ID, id, List.of(cipherFor(kind, id).encrypt(0, json.getBytes(UTF_8))));
  }

  private <T> Optional<T> open(String kind, byte[] bytes, Codec<T> codec) {
    Format.Message<UUID> message = Format.DATAFLOW_ENVELOPE.decode(bytes, ID);
    return message.parts().stream()
        .findFirst()
        .flatMap(part -> cipherFor(kind, message.header()).decrypt(0, part, 0, part.length))
        .map(plain -> Format.DATAFLOW_ENVELOPE.readJson(plain, codec));
  }

  private ChunkCipher cipherFor(String kind, UUID id) {
    return new ChunkCipher(owner.derive("dataflow", kind, id));
  }
}
