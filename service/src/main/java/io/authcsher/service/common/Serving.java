package io.authcsher.service.common;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Routes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Gives every role a home, TLS, tokens, limits, an access log and problem details. */
@Configuration(proxyBeanMethods = false)
@Import({Security.class, Admission.class, AccessLog.class, Problems.class})
public class Serving {
  private static final Logger LOG = LoggerFactory.getLogger(Serving.class);

  public static String urlOf(Environment environment) {
    String host = environment.getRequiredProperty("server.address");
    return "%s://%s:%s"
        .formatted(
            usesTls(environment) ? "https" : "http",
            host.contains(":") ? "[" + host + "]" : host,
            environment.getProperty("local.server.port"));
  }

  @Bean
  public Wiring wiring(Environment environment) {
    requireSafeAddress(environment);
    return new Wiring(settingsOf(environment));
  }

  /** Returns the home, with the settings that override its own. */
  public static Settings settingsOf(Environment environment) {
    Map<String, String> given =
        new HashMap<>(
            Binder.get(environment)
                .bindOrCreate("authcsher", Bindable.mapOf(String.class, String.class)));
    given.keySet().removeIf(name -> !Settings.NAMES.contains(name));
    return new Settings(homeOf(environment).folder(), given);
  }

  /** Reports up only while the authority answers, and knows the home's party of that role. */
  public static HealthIndicator enrolment(Wiring wiring, Role role) {
    return () -> {
      try {
        wiring.registry(role).enrolment(wiring.party(role));
        return Health.up().build();
      } catch (AuthCsherException e) {
        LOG.warn("{}", e.getMessage());
        return Health.down().build();
      }
    };
  }

  public static Settings homeOf(Environment environment) {
    String home = environment.getProperty(ServiceSetting.HOME.key(), "");
    return Settings.of(home.isEmpty() ? Settings.defaultFolder() : Path.of(home));
  }

  public static void requireSafeAddress(Environment environment) {
    if (!usesTls(environment)
        && !Routes.isLoopback(environment.getRequiredProperty("server.address"))) {
      throw new InvalidInputException(
          "Plain HTTP is served only on loopback. Set server.ssl.certificate and"
              + " server.ssl.certificate-private-key, or use 127.0.0.1.");
    }
  }

  private static boolean usesTls(Environment environment) {
    return environment.getProperty("server.ssl.enabled", Boolean.class, true)
        && Stream.of("certificate", "key-store", "bundle")
            .anyMatch(name -> !environment.getProperty("server.ssl." + name, "").isBlank());
  }
}
