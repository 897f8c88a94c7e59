package io.authcsher.service.consumer;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.common.Callers;
import io.authcsher.service.common.ServiceSetting;
import io.authcsher.service.common.Serving;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Runs applications' SQL on the consumer's Spark, and keeps the signed results for them. */
@SpringBootApplication(proxyBeanMethods = false)
@Import(Serving.class)
public class ConsumerService {
  private static final Logger LOG = LoggerFactory.getLogger(ConsumerService.class);

  @Bean
  Callers callers(Wiring wiring) {
    Registry registry = wiring.registry(Role.CONSUMER);
    if (!wiring.config().home().parties(Role.APPLICATION).isEmpty()) {
      LOG.warn(
          "This consumer's home holds an application's keys, which separates nothing. Give it one"
              + " of its own, with 'authcsher init --role consumer'.");
    }
    return new Callers() {
      @Override
      public Set<Role> roles() {
        return Set.of(Role.APPLICATION);
      }

      @Override
      public Optional<Party> authenticate(String token) {
        return CallerToken.verify(
            token, Service.CONSUMER, registry::party, wiring.clock().instant());
      }
    };
  }

  @Bean
  QueryLimits limits(Environment environment) {
    return QueryLimits.of(environment);
  }

  @Bean
  QueryStore store(Wiring wiring, Environment environment) {
    String given = environment.getProperty(ServiceSetting.RESULTS.key(), "");
    return new QueryStore(
        wiring.stores(),
        given.isEmpty()
            ? Location.of(wiring.config().home().folder().resolve("results"))
            : Location.parse(given));
  }

  @Bean
  Desks desks(Wiring wiring, QueryStore store, QueryLimits limits) {
    return new Desks(store, limits, wiring.clock());
  }

  @Bean
  Dispatcher dispatcher(
      Wiring wiring,
      Desks desks,
      QueryStore store,
      QueryLimits limits,
      Environment environment,
      MeterRegistry meters) {
    String classPath = environment.getProperty(ServiceSetting.DRIVER_CLASS_PATH.key(), "");
    if (classPath.isEmpty()) {
      throw new InvalidInputException(
          "This jar has no Spark. Use 'authcsher serve consumer', or point"
              + " authcsher.driver.classpath at authcsher-cli.jar.");
    }
    Map<String, String> spark = new HashMap<>();
    Binder.get(environment)
        .bind(ServiceSetting.SPARK.key(), Bindable.mapOf(String.class, String.class))
        .orElse(Map.of())
        .forEach((name, value) -> spark.put("spark." + name, value));
    Settings home = Serving.settingsOf(environment);
    DriverMessages.Setup setup =
        new DriverMessages.Setup(
            home.folder(),
            home.overrides(),
            spark,
            limits.nesting(),
            limits.scratchSize().toBytes());
    return new Dispatcher(
        desks, store, limits, new DriverProcess.Launch(classPath, setup), meters, wiring.clock());
  }

  /**
   * Reports ready only while the authority answers, and knows this consumer. A restart of Spark
   * does not count, since queries then wait and results can be fetched.
   */
  @Bean
  HealthIndicator authority(Wiring wiring) {
    return Serving.enrolment(wiring, Role.CONSUMER);
  }

  @Bean
  HealthIndicator spark(Dispatcher dispatcher) {
    return () -> (dispatcher.isReady() ? Health.up() : Health.down()).build();
  }
}
