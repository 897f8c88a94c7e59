package io.authcsher.lake.internal.wire;

import static io.authcsher.lake.internal.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.codec.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.Text;
import io.authcsher.lake.internal.codec.Threads;
import io.authcsher.lake.internal.store.Trust;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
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
 * The addresses of one service. Requests take turns among them, pass over any that is down, and
 * wait while all are busy. HttpURLConnection receives at a sixth of java.net.http's cost.
 */
public final class Replicas {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int ROUNDS = 3;
  private static final long PAUSE_MILLIS = 200;
  private static final int MAX_RETRY_AFTER_SECONDS = 30;
  private static final int MAX_PROBLEM_BYTES = 4096;
  private static final Duration AVOIDANCE = Duration.ofSeconds(10);

  // Shared by a process's tasks, which are too short-lived to spread load or remember a failure.
  private static final AtomicInteger TURN =
      new AtomicInteger(ThreadLocalRandom.current().nextInt());
  private static final Map<String, Instant> AVOIDED_UNTIL = new ConcurrentHashMap<>();

  private static final Codec<String> PROBLEM_DETAIL = TEXT.inField("detail");

  private final Service service;
  private final List<String> urls;
  private final Trust trust;
  private final Supplier<String> token;

  /** Takes URLs with commas between them. */
  public Replicas(Service service, String urls, Trust trust, Supplier<String> token) {
    this.service = service;
    this.urls =
        Arrays.stream(urls.split(",", -1)).map(url -> url.strip().replaceFirst("/$", "")).toList();
    this.trust = trust;
    this.token = token;
    if (!this.urls.stream().allMatch(Routes::isSafe)) {
      throw new InvalidInputException(
          "The %s must be https://HOST:PORT, or http://127.0.0.1:PORT on this machine, with commas between replicas."
              .formatted(service.urlSource()));
    }
  }

  /** Posts the body if there is one. Empty for a reply without content. */
  Optional<InputStream> request(String route, byte @Nullable [] body) throws IOException {
    Instant deadline = Instant.now().plus(service.patience());
    for (int failedRounds = 0; ; ) {
      IOException failure = new IOException("it stayed busy; add replicas, or raise its limits");
      int busySeconds = 0;
      for (String url : inTurn()) {
        try {
          HttpURLConnection connection = send(url + route, body);
          if (connection.getResponseCode() != Routes.BUSY) {
            return replyOf(connection);
          }
          problemOf(connection); // frees the connection
          busySeconds =
              Math.max(
                  1,
                  Math.min(
                      MAX_RETRY_AFTER_SECONDS, connection.getHeaderFieldInt("Retry-After", 1)));
        } catch (IOException e) {
          AVOIDED_UNTIL.put(url, Instant.now().plus(AVOIDANCE));
          failure = e;
        }
      }
      if ((busySeconds == 0 && ++failedRounds == ROUNDS) || Instant.now().isAfter(deadline)) {
        throw failure;
      }
      Threads.backOff(busySeconds == 0 ? PAUSE_MILLIS : 2000L * busySeconds);
    }
  }

  /** A reply of at most so many bytes. One that breaks off is asked for again. */
  public Optional<byte[]> fetch(String route, byte @Nullable [] body, int maxBytes) {
    try {
      for (int attempt = 1; ; attempt++) {
        InputStream reply = request(route, body).orElse(null);
        try (reply) {
          return reply == null ? Optional.empty() : Optional.of(reply.readNBytes(maxBytes));
        } catch (IOException broken) {
          if (attempt == ROUNDS) {
            throw broken;
          }
        }
      }
    } catch (IOException e) {
      throw unreachable(service, this, e);
    }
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
                        .formatted(service.command(), service.urlSource())));
  }

  @Override
  public String toString() {
    return String.join(",", urls);
  }

  private List<String> inTurn() {
    List<String> order = new ArrayList<>(urls);
    Collections.rotate(order, TURN.getAndIncrement());
    Instant now = Instant.now();
    Map<Boolean, List<String>> byHealth =
        order.stream()
            .collect(
                Collectors.partitioningBy(
                    url -> AVOIDED_UNTIL.getOrDefault(url, Instant.MIN).isBefore(now)));
    return Stream.of(true, false)
        .flatMap(healthy -> requireNonNull(byHealth.get(healthy)).stream())
        .toList();
  }

  private HttpURLConnection send(String url, byte @Nullable [] body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    if (connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trust.sockets());
    }
    connection.setInstanceFollowRedirects(false); // an untrusted keeper must not steer its callers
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

  private Optional<InputStream> replyOf(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status == HttpURLConnection.HTTP_OK) {
      return Optional.of(new WholeReply(connection));
    }
    if (status == HttpURLConnection.HTTP_NO_CONTENT) {
      return Optional.empty();
    }
    String message = "The " + service + " says: " + problemOf(connection).orElse("HTTP " + status);
    switch (status) {
      case HttpURLConnection.HTTP_UNAUTHORIZED, HttpURLConnection.HTTP_FORBIDDEN ->
          throw new DeniedException(message);
      case HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_ENTITY_TOO_LARGE ->
          throw new InvalidInputException(message);
      case Routes.DAMAGED -> throw new IntegrityException(message);
      default -> throw new IOException(message);
    }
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
