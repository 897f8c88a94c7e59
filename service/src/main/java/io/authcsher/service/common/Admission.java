package io.authcsher.service.common;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Caller;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * Limits on the requests under way and on the memory that they hold. Beyond them, callers are told
 * to come back.
 */
public class Admission {
  private static final int DEFAULT_REQUESTS = 128;

  private static final Duration BODY_TIME = Duration.ofMinutes(2);

  private final int mostRequests;
  private final long mostBytes;
  private final Counter refused;
  private final Map<Caller, Integer> byCaller = new HashMap<>();
  private int requests;
  private long bytes;

  Admission(Environment environment, MeterRegistry meters) {
    this.mostRequests =
        environment.getProperty(ServiceSetting.REQUESTS.key(), Integer.class, DEFAULT_REQUESTS);
    this.mostBytes =
        environment.getProperty(
                ServiceSetting.MEGABYTES.key(), Long.class, Runtime.getRuntime().maxMemory() >> 21)
            << 20;
    if (mostRequests < 1 || mostBytes < 1) {
      throw new InvalidInputException(
          "authcsher.limits.requests and authcsher.limits.megabytes must be at least 1.");
    }
    this.refused = meters.counter("authcsher.refused");
    Gauge.builder("authcsher.admitted.requests", this::requests).register(meters);
    Gauge.builder("authcsher.admitted.bytes", this::bytes).register(meters);
  }

  /** No caller gets more than three quarters of the places. */
  public synchronized Ticket enter(Caller caller) {
    if (requests == mostRequests
        || byCaller.getOrDefault(caller, 0) >= mostRequests - mostRequests / 4) {
      throw busy();
    }
    requests++;
    byCaller.merge(caller, 1, Integer::sum);
    return new Ticket(caller);
  }

  /** One request's share. */
  public final class Ticket implements AutoCloseable {
    // Parsing a body takes a few times its size.
    private static final int COPIES = 4;

    private final Caller caller;
    private long held;

    private Ticket(Caller caller) {
      this.caller = caller;
    }

    /** A request that needs more than there is gets to run alone. */
    public void reserve(long more) {
      synchronized (Admission.this) {
        if (bytes > held && bytes + more > mostBytes) {
          throw busy();
        }
        bytes += more;
        held += more;
      }
    }

    /** Reads a body, and refuses one that is too large before reading any of it. */
    public byte[] body(HttpServletRequest request, int maxBytes) throws IOException {
      long length = request.getContentLengthLong();
      if (length < 0 || length > maxBytes) {
        throw new ResponseStatusException(
            length < 0 ? HttpStatus.LENGTH_REQUIRED : HttpStatus.CONTENT_TOO_LARGE,
            "This request needs a Content-Length of at most %s MB. Send less at a time."
                .formatted(maxBytes >> 20));
      }
      reserve(COPIES * length);
      return read(request.getInputStream(), (int) length, InstantSource.system());
    }

    @Override
    public void close() {
      synchronized (Admission.this) {
        requests--;
        byCaller.merge(caller, -1, Integer::sum);
        bytes -= held;
      }
    }
  }

  static byte[] read(InputStream in, int length, InstantSource clock) throws IOException {
    Instant deadline = clock.instant().plus(BODY_TIME);
    byte[] body = new byte[length];
    for (int filled = 0, count; filled < length; filled += count) {
      count = in.read(body, filled, length - filled);
      if (count < 0 || clock.instant().isAfter(deadline)) {
        throw new ResponseStatusException(
            HttpStatus.REQUEST_TIMEOUT,
            "The request's body must arrive within two minutes. Repeat it.");
      }
    }
    return body;
  }

  private synchronized int requests() {
    return requests;
  }

  private synchronized long bytes() {
    return bytes;
  }

  private ResponseStatusException busy() {
    refused.increment();
    return new ResponseStatusException(
        HttpStatus.TOO_MANY_REQUESTS,
        "The service is at its limits. Repeat the request, or add a replica.");
  }
}
