package io.authcsher.service.keeper;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.Callers;
import io.authcsher.service.common.ServiceSetting;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.oauth2.jwt.JwtAudienceValidator;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtDecoderInitializationException;
import org.springframework.security.oauth2.jwt.JwtException;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.SupplierJwtDecoder;
import org.springframework.stereotype.Component;

/**
 * Consumers, by a token that they signed themselves, or by one of an OIDC issuer for the subject
 * that they were enrolled with.
 */
@Component
class KeeperCallers implements Callers {
  private final Registry registry;
  private final @Nullable JwtDecoder oidc;
  private final Cache<String, Optional<Party>> bySubject;

  KeeperCallers(Wiring wiring, Environment environment) {
    Registry registry = wiring.registry(Role.KEEPER);
    String issuer = environment.getProperty(ServiceSetting.OIDC_ISSUER.key(), "");
    String audience =
        environment.getProperty(ServiceSetting.OIDC_AUDIENCE.key(), Service.KEEPER.audience());
    if (!issuer.isEmpty() && !Routes.isSafe(issuer)) {
      throw new InvalidInputException("authcsher.oidc.issuer must be an https URL.");
    }
    this.registry = registry;
    this.oidc = issuer.isEmpty() ? null : new SupplierJwtDecoder(() -> decoderOf(issuer, audience));
    this.bySubject =
        new Cache<>(
            registry.maxAge(),
            subject ->
                registry.authority().parties(Role.CONSUMER).stream()
                    .filter(party -> !party.expelled() && subject.equals(party.subject()))
                    .findFirst());
  }

  @Override
  public Set<Role> roles() {
    return Set.of(Role.CONSUMER);
  }

  @Override
  public Optional<Party> authenticate(String token) {
    if (oidc == null || CallerToken.isOurs(token)) {
      return CallerToken.verify(token, Service.KEEPER, registry::party, registry.clock().instant());
    }
    try {
      return Optional.ofNullable(oidc.decode(token).getSubject())
          .flatMap(subject -> bySubject.get(subject, Optional::isPresent));
    } catch (BadJwtException e) {
      return Optional.empty();
    } catch (JwtException | JwtDecoderInitializationException e) {
      throw new AuthCsherException(
          "Could not get the OIDC issuer's keys. Check authcsher.oidc.issuer, and that it can be"
              + " reached.",
          new Outage(e));
    }
  }

  private static JwtDecoder decoderOf(String issuer, String audience) {
    NimbusJwtDecoder decoder = NimbusJwtDecoder.withIssuerLocation(issuer).build();
    decoder.setJwtValidator(
        new DelegatingOAuth2TokenValidator<>(
            JwtValidators.createDefaultWithIssuer(issuer),
            new JwtAudienceValidator(audience),
            new JwtClaimValidator<>(JwtClaimNames.EXP, Objects::nonNull)));
    return decoder;
  }
}
