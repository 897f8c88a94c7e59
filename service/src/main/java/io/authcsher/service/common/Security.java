package io.authcsher.service.common;

import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.core.authority.AuthorityUtils;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthenticationToken;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.authentication.preauth.PreAuthenticatedAuthenticationToken;

/**
 * Bearer tokens on every route but the probes, the metrics and the API's description, which name no
 * party or table.
 */
@Configuration(proxyBeanMethods = false)
class Security {
  private static final String[] OPEN = {
    "/actuator/health/**", "/actuator/prometheus", OpenApi.ROUTE
  };

  @Bean
  SecurityFilterChain routes(HttpSecurity http, Callers callers) {
    String[] roles = callers.roles().stream().map(Role::name).toArray(String[]::new);
    AuthenticationEntryPoint unknown =
        (request, response, failure) -> {
          response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
          Problems.write(
              response,
              HttpStatus.UNAUTHORIZED,
              "The caller has no current token of an enrolled party. Have it enrolled with"
                  + " 'authcsher keys enrol', use its latest key, and check both clocks.");
        };
    return http.csrf(AbstractHttpConfigurer::disable) // No cookie ever authenticates a caller.
        .logout(AbstractHttpConfigurer::disable)
        .requestCache(AbstractHttpConfigurer::disable)
        .sessionManagement(
            sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .authorizeHttpRequests(
            requests ->
                requests
                    // The error page is included, once a stream has begun.
                    .dispatcherTypeMatchers(DispatcherType.ERROR, DispatcherType.INCLUDE)
                    .permitAll()
                    .requestMatchers(HttpMethod.GET, OPEN)
                    .permitAll()
                    .requestMatchers("/v1/**")
                    .hasAnyAuthority(roles)
                    .anyRequest()
                    .denyAll())
        .oauth2ResourceServer(
            server ->
                server
                    .authenticationManagerResolver(request -> manager(callers, request))
                    .authenticationEntryPoint(unknown))
        .exceptionHandling(
            failures ->
                failures
                    .authenticationEntryPoint(unknown)
                    .accessDeniedHandler(
                        (request, response, failure) ->
                            Problems.write(
                                response,
                                HttpStatus.FORBIDDEN,
                                "This route is not for the caller's role. Use the home of a party"
                                    + " that may call it.")))
        .build();
  }

  private static AuthenticationManager manager(Callers callers, HttpServletRequest request) {
    return bearer -> {
      Party party =
          callers
              .authenticate(((BearerTokenAuthenticationToken) bearer).getToken())
              .orElseThrow(() -> new InvalidBearerTokenException("not of an enrolled party"));
      AccessLog.note(request, "role", party.caller().role());
      AccessLog.note(request, "caller", party.caller().name());
      return new PreAuthenticatedAuthenticationToken(
          party, null, AuthorityUtils.createAuthorityList(party.caller().role().name()));
    };
  }
}
