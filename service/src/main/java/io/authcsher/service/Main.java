package io.authcsher.service;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.service.authority.AuthorityService;
import io.authcsher.service.common.Serving;
import io.authcsher.service.consumer.ConsumerService;
import io.authcsher.service.keeper.KeeperService;
import io.authcsher.service.trusted.TrustedService;
import java.util.Arrays;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Starts one role in a process. After the role it takes Spring's settings, and each of the home's
 * as authcsher.NAME.
 */
public final class Main {
  private static final int BAD_USAGE = 2;

  private static final Map<Service, Class<?>> ROLES =
      Map.of(
          Service.KEEPER,
          KeeperService.class,
          Service.AUTHORITY,
          AuthorityService.class,
          Service.TRUSTED,
          TrustedService.class,
          Service.CONSUMER,
          ConsumerService.class);

  private Main() {}

  public static void main(String[] arguments) {
    for (Service service : Service.values()) {
      if (arguments.length > 0 && arguments[0].equals(service.command())) {
        ConfigurableApplicationContext context =
            start(service, Arrays.copyOfRange(arguments, 1, arguments.length));
        System.out.println(
            "The " + service + " is listening on " + Serving.urlOf(context.getEnvironment()));
        return;
      }
    }
    System.err.println(
        "Usage: java -jar authcsher-service.jar keeper|keys|consumer|trusted [--NAME=VALUE...]");
    System.exit(BAD_USAGE);
  }

  static ConfigurableApplicationContext start(Service service, String... settings) {
    SpringApplication application = new SpringApplication(requireNonNull(ROLES.get(service)));
    if (service == Service.TRUSTED) {
      application.setAdditionalProfiles(service.command());
    }
    application.setDefaultProperties(Map.of("server.port", service.defaultPort()));
    return application.run(settings);
  }
}
