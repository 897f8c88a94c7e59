package io.authcsher.service.trusted;

import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.dataflow.internal.trusted.Oracle;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.service.common.Admission;
import io.authcsher.service.common.Problems;
import io.authcsher.service.common.ServiceSetting;
import io.authcsher.service.common.Serving;
import java.nio.file.Path;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;

/** The owner's trusted module. It is an ordinary process, and attests to nothing. */
@SpringBootApplication(proxyBeanMethods = false)
@Import({Admission.class, Problems.class})
public class TrustedService {
  @Bean
  Oracle module(Environment environment) {
    Serving.requireSafeAddress(environment);
    String key = environment.getProperty(ServiceSetting.DATAFLOW_KEY.key(), "");
    return OwnerKey.moduleFor(
        key.isEmpty() ? Companion.DATAFLOW.defaultKey(Serving.homeOf(environment)) : Path.of(key));
  }

  /**
   * A caller can do nothing without a ticket that the owner issued, and the module checks those.
   */
  @Bean
  SecurityFilterChain routes(HttpSecurity http) {
    return http.csrf(AbstractHttpConfigurer::disable)
        .authorizeHttpRequests(requests -> requests.anyRequest().permitAll())
        .build();
  }
}
