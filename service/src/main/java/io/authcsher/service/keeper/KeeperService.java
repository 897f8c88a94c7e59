package io.authcsher.service.keeper;

import io.authcsher.he.NativeLibrary;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.keeper.LocalKeeper;
import io.authcsher.service.common.Serving;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@SpringBootApplication(proxyBeanMethods = false)
@Import(Serving.class)
public class KeeperService {
  private static final int WRITE_BYTES = 128 << 10;
  private static final Logger LOG = LoggerFactory.getLogger(KeeperService.class);

  @Bean
  LocalKeeper keeper(Wiring wiring) {
    if (wiring.config().holdsAuthority() || wiring.config().home().parties().size() > 1) {
      LOG.warn(
          "This keeper's home holds other parties' keys, which separates nothing. Give it one of"
              + " its own, with 'authcsher init --role keeper'.");
    }
    return wiring.keeperLogic();
  }

  /** Reports ready only while the authority answers, and knows this keeper. */
  @Bean
  HealthIndicator authority(Wiring wiring) {
    return Serving.enrolment(wiring, Role.KEEPER);
  }

  /** Tomcat's own 8 KB cost a system call each, which together take as long as encrypting. */
  @Bean
  TomcatConnectorCustomizer largeWrites() {
    return connector -> {
      connector.setProperty("socket.appWriteBufSize", Integer.toString(WRITE_BYTES));
      connector.setProperty("socket.directBuffer", "true");
    };
  }

  @Bean
  MeterBinder nativeMemory() {
    return meters ->
        Gauge.builder("authcsher.native.bytes", NativeLibrary::bytesInUse).register(meters);
  }
}
