package io.authcsher.lake.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonPrimitive;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Issues and checks the short-lived JSON Web Token that proves a party's role and name. */
public final class CallerToken {
  private static final Duration LIFETIME = Duration.ofMinutes(5);
  private static final String ROLE = "role";

  // No other header is accepted, so a token can choose neither its algorithm nor its key.
  private static final Base64URL HEADER =
      Base64URL.encode("{\"alg\":\"EdDSA\",\"typ\":\"authcsher+jwt\"}");

  // Nimbus would skip characters that are not Base64.
  private static final Pattern COMPACT = Pattern.compile("[\\w-]+\\.[\\w-]+={0,2}\\.[\\w-]+={0,2}");

  /** Finds an enrolled party that passes a test. */
  public interface Enrolments {
    Optional<Party> party(Caller caller, Predicate<Party> test);
  }

  private CallerToken() {}

  public static String issue(Role role, Signer caller, Service audience, Instant now) {
    JWTClaimsSet claims =
        new JWTClaimsSet.Builder()
            .subject(caller.name())
            .claim(ROLE, Role.CODEC.write(role).getAsString())
            .audience(audience.audience())
            .expirationTime(Date.from(now.plus(LIFETIME)))
            .build();
    // Nimbus's own Ed25519 needs Tink, so the signature is made and checked by Signer.
    String signed = HEADER + "." + claims.toPayload().toBase64URL();
    return signed + "." + Base64URL.encode(caller.sign(signed.getBytes(UTF_8)));
  }

  /** Returns false for the tokens of other issuers. */
  public static boolean isOurs(String token) {
    return token.startsWith(HEADER + ".");
  }

  /**
   * Returns the caller, if the token is current, meant for that service, and signed with the
   * caller's current key.
   */
  @SuppressWarnings("JavaUtilDate") // Nimbus has no other type for times.
  public static Optional<Party> verify(
      String token, Service audience, Enrolments enrolments, Instant now) {
    if (!isOurs(token) || !COMPACT.matcher(token).matches()) {
      return Optional.empty();
    }
    SignedJWT parsed;
    Caller caller;
    try {
      parsed = SignedJWT.parse(token);
      JWTClaimsSet claims = parsed.getJWTClaimsSet();
      if (!isCurrent(claims.getExpirationTime().toInstant(), now)
          || !claims.getAudience().equals(List.of(audience.audience()))) {
        return Optional.empty();
      }
      Role role = Role.CODEC.read(new JsonPrimitive(claims.getStringClaim(ROLE)));
      caller = new Caller(role, requireNonNull(claims.getSubject()));
    } catch (ParseException | RuntimeException malformed) {
      return Optional.empty();
    }
    byte[] signed = parsed.getSigningInput();
    byte[] signature = parsed.getSignature().decode();
    return enrolments.party(
        caller,
        party ->
            party.currentKeys().stream().anyMatch(key -> Signer.verifies(key, signed, signature)));
  }

  /** Twice the lifetime allows for a caller whose clock is ahead. */
  private static boolean isCurrent(Instant expiry, Instant now) {
    return expiry.isAfter(now) && !expiry.isAfter(now.plus(LIFETIME.multipliedBy(2)));
  }
}
