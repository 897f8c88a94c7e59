package io.authcsher.lake.internal.protocol.seal;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Claim;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.table.file.DataFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Adds the consumer's signed {@link Claim} to each seal of one task, on its way to another sink.
 */
public final class Claims implements Seal.Sink {
  private final Seal.Sink next;
  private final Supplier<Signer> consumer;
  private final UUID table;
  private final Map<UUID, String> producers = new HashMap<>();

  public Claims(Seal.Sink next, Supplier<Signer> consumer, UUID table) {
    this.next = next;
    this.consumer = consumer;
    this.table = table;
  }

  /** Notes whose files later seals may cover. */
  public void expect(List<DataFile> files) {
    files.forEach(file -> producers.put(file.id(), file.producer()));
  }

  @Override
  public void write(Seal seal, List<byte[]> sums) {
    Claim claim =
        new Claim(
            seal.target().application(),
            seal.target().key(),
            table,
            seal.tags().stream()
                .collect(
                    Collectors.groupingBy(
                        tags -> requireNonNull(producers.get(tags.file())), Collectors.toSet())));
    next.write(
        new Seal(
            seal.id(),
            seal.target(),
            seal.ciphertexts(),
            seal.tags(),
            seal.residuals(),
            claim.signedBy(consumer.get())),
        sums);
  }

  @Override
  public UUID newId() {
    return next.newId();
  }
}
