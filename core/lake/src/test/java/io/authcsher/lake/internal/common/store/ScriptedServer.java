package io.authcsher.lake.internal.common.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gives its replies in order on loopback, and the last one from then on. */
public final class ScriptedServer implements AutoCloseable {
  public record Request(String target, Headers headers) {}

  public final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<HttpHandler> replies = new ConcurrentLinkedQueue<>();
  private final HttpServer server;

  public ScriptedServer() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          requests.add(
              new Request(exchange.getRequestURI().toString(), exchange.getRequestHeaders()));
          (replies.size() > 1 ? replies.remove() : replies.element()).handle(exchange);
        });
    server.start();
  }

  /** The headers are names and values in turn. */
  public static HttpHandler reply(int status, String body, String... headers) {
    return exchange -> {
      for (int i = 0; i < headers.length; i += 2) {
        exchange.getResponseHeaders().add(headers[i], headers[i + 1]);
      }
      send(exchange, status, body, body.length());
    };
  }

  public static void send(HttpExchange exchange, int status, String body, int promised)
      throws IOException {
    // A new connection for each reply spares the wait for TCP's delayed acknowledgement.
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(status, promised == 0 ? -1 : promised);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.getResponseBody().flush();
    exchange.getResponseBody().close();
  }

  public ScriptedServer gives(HttpHandler... next) {
    replies.addAll(List.of(next));
    return this;
  }

  public ScriptedServer gives(int times, HttpHandler next) {
    replies.addAll(Collections.nCopies(times, next));
    return this;
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  public List<String> targets() {
    return requests.stream().map(Request::target).toList();
  }

  public String lastHeader(String name) {
    return requests.get(requests.size() - 1).headers().getFirst(name);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
