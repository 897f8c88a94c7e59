package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.common.codec.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An enrolment.
 *
 * @param verifyingKeys oldest first. Only the last proves who is calling; the others check old
 *     commits.
 * @param applications those that a consumer may work for, or none for all
 * @param subject what an OIDC issuer calls a consumer
 */
public record Party(
    Caller caller,
    List<byte[]> verifyingKeys,
    List<String> applications,
    @Nullable String subject,
    boolean expelled) {
  public static final Codec<Party> CODEC =
      Codec.object(
          (party, out) ->
              out.put("caller", Caller.CODEC, party.caller)
                  .put("verifyingKeys", list(BYTES), party.verifyingKeys)
                  .put("applications", list(TEXT), party.applications)
                  .optional("subject", TEXT, party.subject)
                  .put("expelled", BOOLEAN, party.expelled),
          in ->
              new Party(
                  in.get("caller", Caller.CODEC),
                  in.get("verifyingKeys", list(BYTES)),
                  in.get("applications", list(TEXT)),
                  in.optional("subject", TEXT),
                  in.get("expelled", BOOLEAN)));

  public Party {
    requireNonNull(caller);
    verifyingKeys = List.copyOf(verifyingKeys);
    applications = List.copyOf(applications);
    if (verifyingKeys.isEmpty()) {
      throw new IllegalArgumentException("a party has a key");
    }
  }

  /** Returns the keys that prove who is calling, which are none once the party is expelled. */
  public List<byte[]> currentKeys() {
    return expelled
        ? List.of()
        : verifyingKeys.subList(verifyingKeys.size() - 1, verifyingKeys.size());
  }

  public boolean worksFor(String application) {
    return applications.isEmpty() || applications.contains(application);
  }

  public static DeniedException unknown(Caller caller) {
    return new DeniedException(
        "The key authority has no %s. Have it enrolled with 'authcsher keys enrol'."
            .formatted(caller));
  }
}
