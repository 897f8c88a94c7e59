package io.authcsher.service.authority;

import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.state.State;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.Callers;
import io.authcsher.service.common.Serving;
import java.util.Optional;
import java.util.Set;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SpringBootApplication(proxyBeanMethods = false)
@Import(Serving.class)
public class AuthorityService {
  @Bean
  State state(Wiring wiring) {
    State state = wiring.config().state();
    Setup.requireWrapped(wiring.config());
    state.keyring().masters(); // A wrong passphrase must fail the start, and not the first caller.
    return state;
  }

  /** Enrolments are read for every request, so an expulsion holds here at once. */
  @Bean
  Callers callers(Wiring wiring, State state) {
    return new Callers() {
      @Override
      public Set<Role> roles() {
        return Set.of(Role.values());
      }

      @Override
      public Optional<Party> authenticate(String token) {
        return CallerToken.verify(
            token,
            Service.AUTHORITY,
            (caller, test) -> state.parties().find(caller).filter(test),
            wiring.clock().instant());
      }
    };
  }

  /** Reports ready only while the authority's store answers. */
  @Bean
  HealthIndicator authority(State state) {
    return () -> (state.keyring().isStored() ? Health.up() : Health.down()).build();
  }
}
