package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.signing.Signer;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Predicate;

/** The short-lived JSON Web Token with which a party proves its role and name to a service. */
public final class CallerToken {
  private static final Duration LIFETIME = Duration.ofMinutes(5);
  private static final String HEADER =
      encode("{\"alg\":\"EdDSA\",\"typ\":\"authcsher+jwt\"}".getBytes(UTF_8));

  private record Claims(String sub, Role role, String aud, long exp) {
    static final Codec<Claims> CODEC =
        Codec.object(
            (claims, out) ->
                out.put("sub", TEXT, claims.sub)
                    .put("role", Role.CODEC, claims.role)
                    .put("aud", TEXT, claims.aud)
                    .put("exp", LONG, claims.exp),
            in ->
                new Claims(
                    in.get("sub", TEXT),
                    in.get("role", Role.CODEC),
                    in.get("aud", TEXT),
                    in.get("exp", LONG)));
  }

  /** Finds an enrolled party that passes a test. */
  public interface Enrolments {
    Optional<Party> party(Caller caller, Predicate<Party> test);
  }

  private CallerToken() {}

  public static String issue(Role role, Signer caller, Service audience, Instant now) {
    Claims claims =
        new Claims(caller.name(), role, audience.audience(), now.plus(LIFETIME).getEpochSecond());
    String signed = HEADER + "." + encode(Claims.CODEC.toBytes(claims));
    return signed + "." + encode(caller.sign(signed.getBytes(UTF_8)));
  }

  /** False for the tokens of other issuers. */
  public static boolean isOurs(String token) {
    return token.startsWith(HEADER + ".");
  }

  /**
   * The caller, if the token is current, meant for that service, and signed with the caller's
   * current key.
   */
  public static Optional<Party> verify(
      String token, Service audience, Enrolments enrolments, Instant now) {
    String[] parts = token.split("\\.", -1);
    if (parts.length != 3 || !isOurs(token)) {
      return Optional.empty();
    }
    Claims claims;
    Caller caller;
    byte[] signature;
    try {
      claims = Claims.CODEC.fromBytes(Base64.getUrlDecoder().decode(parts[1]));
      caller = new Caller(claims.role(), claims.sub());
      signature = Base64.getUrlDecoder().decode(parts[2]);
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
    // Twice the lifetime allows for a caller whose clock is ahead.
    if (claims.exp() <= now.getEpochSecond()
        || claims.exp() > now.plus(LIFETIME.multipliedBy(2)).getEpochSecond()
        || !audience.audience().equals(claims.aud())) {
      return Optional.empty();
    }
    byte[] signed = (parts[0] + "." + parts[1]).getBytes(UTF_8);
    return enrolments.party(
        caller,
        party ->
            party.currentKeys().stream().anyMatch(key -> Signer.verifies(key, signed, signature)));
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
