package io.authcsher.service.common;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.text.Text;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.web.filter.OncePerRequestFilter;

/**
 * A line of JSON for each request, whatever became of it. Callers' text is only ever a string in
 * it, without control characters.
 */
@Order(
    Ordered.HIGHEST_PRECEDENCE
        + 2) // This order puts the log inside the metrics, and outside all security.
public class AccessLog extends OncePerRequestFilter {
  private static final Logger LOG = LoggerFactory.getLogger(AccessLog.class);
  private static final String NOTES = AccessLog.class.getName();
  private static final int MAX_TEXT = 4096;

  private record Notes(Map<String, Object> fields) {}

  private final OutputStream out;

  AccessLog(Environment environment) {
    String file = environment.getProperty(ServiceSetting.ACCESS_LOG.key(), "");
    try {
      this.out = file.isEmpty() ? System.err : new FileOutputStream(file, true);
    } catch (IOException e) {
      throw new InvalidInputException(
          "Could not open the access log %s (%s). Check the path and its permissions."
              .formatted(quote(file), e));
    }
  }

  /** Adds a field to a request's line. Its value must never be a secret key. */
  public static void note(HttpServletRequest request, String name, Object value) {
    if (request.getAttribute(NOTES) instanceof Notes notes) {
      notes
          .fields()
          .put(name, value instanceof Number ? value : Text.printable(value.toString(), MAX_TEXT));
    }
  }

  @Override
  protected boolean shouldNotFilter(HttpServletRequest request) {
    return Set.of("/actuator/health/liveness", "/actuator/health/readiness", "/actuator/prometheus")
        .contains(request.getRequestURI());
  }

  @Override
  protected void doFilterInternal(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Notes notes = new Notes(new LinkedHashMap<>());
    request.setAttribute(NOTES, notes);
    note(request, "time", Instant.now());
    note(request, "address", request.getRemoteAddr());
    note(request, "route", request.getMethod() + " " + request.getRequestURI());
    boolean finished = false;
    try {
      chain.doFilter(request, response);
      finished = true;
    } catch (AuthCsherException cannotAuthenticate) {
      LOG.warn("{}", cannotAuthenticate.getMessage());
      Problems.write(
          response,
          Problems.statusOfOwn(cannotAuthenticate),
          "It cannot check who is calling. Its log says why.");
      finished = true;
    } finally {
      note(
          request,
          "status",
          finished || response.isCommitted()
              ? response.getStatus()
              : HttpStatus.INTERNAL_SERVER_ERROR.value());
      write((Json.write(notes.fields()) + "\n").getBytes(UTF_8));
    }
  }

  private synchronized void write(byte[] line) throws IOException {
    out.write(line);
  }
}
