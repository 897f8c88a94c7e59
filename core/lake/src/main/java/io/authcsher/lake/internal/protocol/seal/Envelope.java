package io.authcsher.lake.internal.protocol.seal;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.signing.Wrapping;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/**
 * Wraps whatever goes from a consumer to an application. It is signed, or anyone could substitute
 * encryptions of zero, and encrypted, so that a keeper has nothing to solve for keys.
 */
public record Envelope(Registry registry) {
  public byte[] close(Signer consumer, String application, UUID key, byte[] content) {
    return Signed.sign(
        consumer,
        Wrapping.wrap(registry.applications().info(application, key).wrappingKey(), content));
  }

  /** Opens an envelope. The function that makes the failure is told what is wrong with it. */
  public byte[] open(
      String application,
      Secret wrapping,
      byte[] envelope,
      Function<String, IntegrityException> failure) {
    Signed signed =
        verify(application, envelope)
            .orElseThrow(
                () ->
                    failure.apply(
                        "is not signed with the current key of a consumer that works for the"
                            + " application"));
    return Wrapping.unwrap(wrapping, signed.payload())
        .orElseThrow(() -> failure.apply("is for another application"));
  }

  /**
   * Returns nothing unless a consumer that works for the application signed it with its current
   * key.
   */
  public Optional<Signed> verify(String application, byte[] message) {
    return registry.verify(
        message,
        Role.CONSUMER,
        consumer -> consumer.worksFor(application) ? consumer.currentKeys() : List.of());
  }
}
