package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Outage;
import io.authcsher.lake.internal.common.store.Retries;
import io.authcsher.lake.internal.common.store.Trust;
import io.authcsher.lake.internal.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The addresses of one service. Requests take turns among them, pass over any that is down, and are
 * repeated as {@link Retries} allows. HttpURLConnection receives at a sixth of java.net.http's
 * cost.
 */
public final class Replicas {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int MAX_PROBLEM_BYTES = 4096;
  private static final Duration AVOIDANCE = Duration.ofSeconds(10);

  // A process's tasks share this, since they are too short-lived to spread load or remember a
  // failure.
  private static final AtomicInteger TURN =
      new AtomicInteger(ThreadLocalRandom.current().nextInt());
  private static final Map<Seen, Instant> AVOIDED_UNTIL = new ConcurrentHashMap<>();

  private static final Codec<String> PROBLEM_DETAIL = TEXT.inField("detail");

  private final Service service;
  private final List<String> urls;
  private final Trust trust;
  private final Supplier<String> token;
  private final Clock clock;

  /** Reads a reply, and may be called again if that breaks off. */
  public interface Reader<T> {
    T read(InputStream reply) throws IOException;
  }

  /** A replica's request to come back later. */
  private record Refusal(boolean atItsLimits, Duration pause, String message) {}

  /** Two times can be compared only if one clock gave both. */
  private record Seen(String url, Clock clock) {}

  /** Takes URLs with commas between them. */
  public Replicas(Service service, String urls, Trust trust, Supplier<String> token) {
    this(service, urls, trust, token, Clock.SYSTEM);
  }

  Replicas(Service service, String urls, Trust trust, Supplier<String> token, Clock clock) {
    this.service = service;
    this.urls =
        Arrays.stream(urls.split(",", -1)).map(url -> url.strip().replaceFirst("/$", "")).toList();
    this.trust = trust;
    this.token = token;
    this.clock = clock;
    if (!this.urls.stream().allMatch(Routes::isSafe)) {
      throw new InvalidInputException(
          "The %s must be https://HOST:PORT, or http://127.0.0.1:PORT on this machine, with commas between replicas."
              .formatted(service.urlSource()));
    }
  }

  /** Posts the body if there is one. Returns nothing for a reply without content. */
  Optional<InputStream> request(String route, byte @Nullable [] body) {
    return call(methodFor(body), route, body, reply -> reply);
  }

  /** Gets a reply of any size. One that breaks off is asked for again. */
  public <T> Optional<T> read(String route, Reader<T> reader) {
    return call("GET", route, null, reader);
  }

  public void delete(String route) {
    call("DELETE", route, null, InputStream::read);
  }

  /** Returns a reply of at most so many bytes. One that breaks off is asked for again. */
  public Optional<byte[]> fetch(String route, byte @Nullable [] body, int maxBytes) {
    return call(
        methodFor(body),
        route,
        body,
        reply -> {
          try (reply) {
            return reply.readNBytes(maxBytes);
          }
        });
  }

  private static String methodFor(byte @Nullable [] body) {
    return body == null ? "GET" : "POST";
  }

  /** An attempt asks each replica in turn, so that one that works is found without a pause. */
  private <T> Optional<T> call(
      String method, String route, byte @Nullable [] body, Reader<T> reader) {
    Retries retries = new Retries(clock);
    Instant deadline = clock.instant().plus(service.patience());
    while (true) {
      List<Refusal> refusals = new ArrayList<>();
      IOException failure = null;
      String broken = null;
      for (String url : inTurn()) {
        try {
          HttpURLConnection connection = send(method, url + route, body);
          int status = connection.getResponseCode();
          if (status == Routes.BROKEN) {
            avoid(url);
            broken = complaintOf(connection);
            continue;
          }
          if (!Retries.asksForPatience(status)) {
            return replyOf(connection, reader);
          }
          if (status != Routes.BUSY) {
            avoid(url);
          }
          Duration pause = retries.pauseAskedBy(connection.getHeaderField("Retry-After"));
          refusals.add(new Refusal(status == Routes.BUSY, pause, complaintOf(connection)));
        } catch (IOException e) {
          avoid(url);
          failure = e;
        }
      }
      if (!refusals.isEmpty()) {
        waitOut(refusals, retries);
      } else if (failure == null
          || clock.instant().isAfter(deadline)
          || !retries.waitAfterFailure()) {
        throw broken != null
            ? new AuthCsherException(broken)
            : unreachable(service, this, requireNonNull(failure));
      }
    }
  }

  /** A replica that is merely at its limits will serve in the end, and is worth a longer wait. */
  private void waitOut(List<Refusal> refusals, Retries retries) {
    Refusal mildest =
        Collections.min(
            refusals,
            Comparator.comparing((Refusal refusal) -> !refusal.atItsLimits())
                .thenComparing(Refusal::pause));
    Duration budget = mildest.atItsLimits() ? service.patience() : Retries.BUDGET;
    if (!retries.waitAfterRefusal(mildest.pause(), budget, mildest.message())) {
      throw new AuthCsherException(
          "The %s at %s is %s for longer than %s seconds (%s). %s"
              .formatted(
                  service,
                  quote(this),
                  mildest.atItsLimits() ? "busy" : "unavailable",
                  budget.toSeconds(),
                  mildest.message(),
                  mildest.atItsLimits()
                      ? "Add replicas, or raise its limits."
                      : "Check its log, and try again."),
          new Outage(null));
    }
  }

  private void avoid(String url) {
    AVOIDED_UNTIL.put(new Seen(url, clock), clock.instant().plus(AVOIDANCE));
  }

  public static AuthCsherException unreachable(Service service, Object address, IOException cause) {
    return new AuthCsherException(
        "The %s at %s is not answering (%s). %s"
            .formatted(
                service,
                quote(address),
                Text.printable(String.valueOf(cause.getMessage()), 400),
                cause instanceof SSLException
                    ? "Point the setting 'trust' at the certificate that its own is signed with."
                    : "Start it with 'authcsher serve %s', or correct the %s."
                        .formatted(service.command(), service.urlSource())),
        cause.getCause() instanceof CertificateException ? cause : new Outage(cause));
  }

  @Override
  public String toString() {
    return String.join(",", urls);
  }

  private List<String> inTurn() {
    List<String> order = new ArrayList<>(urls);
    Collections.rotate(order, TURN.getAndIncrement());
    Instant now = clock.instant();
    Map<Boolean, List<String>> byHealth =
        order.stream()
            .collect(
                Collectors.partitioningBy(
                    url ->
                        !now.isBefore(
                            AVOIDED_UNTIL.getOrDefault(new Seen(url, clock), Instant.MIN))));
    return Stream.of(true, false)
        .flatMap(healthy -> requireNonNull(byHealth.get(healthy)).stream())
        .toList();
  }

  private HttpURLConnection send(String method, String url, byte @Nullable [] body)
      throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trust.sockets());
    }
    connection.setRequestMethod(method);
    connection.setInstanceFollowRedirects(false); // An untrusted keeper must not steer its callers.
    connection.setConnectTimeout(CONNECT_MILLIS);
    connection.setReadTimeout((int) service.patience().toMillis());
    connection.setRequestProperty("Accept", "*/*");
    connection.setRequestProperty("Authorization", "Bearer " + token.get());
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty(
          "Content-Type",
          service == Service.KEEPER ? "application/octet-stream" : "application/json");
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body);
      }
    }
    return connection;
  }

  private <T> Optional<T> replyOf(HttpURLConnection connection, Reader<T> reader)
      throws IOException {
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_OK) {
      return Optional.of(reader.read(new WholeReply(connection)));
    }
    if (status == HttpURLConnection.HTTP_NO_CONTENT) {
      return Optional.empty();
    }
    String message = complaintOf(connection);
    switch (status) {
      case HttpURLConnection.HTTP_UNAUTHORIZED, HttpURLConnection.HTTP_FORBIDDEN ->
          throw new DeniedException(message);
      case HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_ENTITY_TOO_LARGE ->
          throw new InvalidInputException(message);
      case Routes.DAMAGED -> throw new IntegrityException(message);
      default -> throw new IOException(message);
    }
  }

  private String complaintOf(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    return "The " + service + " says: " + problemOf(connection).orElse("HTTP " + status);
  }

  private static Optional<String> problemOf(HttpURLConnection connection) {
    try (InputStream body = requireNonNull(connection.getErrorStream())) {
      String detail = PROBLEM_DETAIL.fromBytes(body.readNBytes(MAX_PROBLEM_BYTES));
      return Optional.of(Text.printable(detail, MAX_PROBLEM_BYTES));
    } catch (IOException | RuntimeException noProblemDetails) {
      return Optional.empty();
    }
  }
}
