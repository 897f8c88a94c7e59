package io.authcsher.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.protocol.wire.Routes;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Mocks a query service on loopback that says and sends what a test tells it to. */
final class MockConsumer implements AutoCloseable {
  private static final List<GrantedTable> TABLES =
      List.of(
          new GrantedTable(
              "pay",
              List.of(
                  new GrantedTable.Column("team", "string", false),
                  new GrantedTable.Column("net", "decimal(4,2)", true)),
              List.of(new GrantedTable.Terms("harbour", "private", new BigDecimal("0.5")))));

  final List<Submission> submitted = new CopyOnWriteArrayList<>();
  final List<String> calls = new CopyOnWriteArrayList<>();

  /** So many calls about a query are dropped without a reply. */
  final AtomicInteger drops = new AtomicInteger();

  volatile Supplier<QueryStatus> status = () -> QueryStatus.done(1);
  volatile Function<Submission, Path> export;

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  MockConsumer(Function<Submission, Path> export) throws IOException {
    this.export = export;
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      Submission last = submitted.isEmpty() ? null : submitted.get(submitted.size() - 1);
      calls.add(exchange.getRequestMethod() + " " + path);
      if (path.equals(Routes.TABLES)) {
        reply(exchange, GrantedTable.LIST.toBytes(TABLES));
      } else if (path.equals(Routes.QUERIES)) {
        submitted.add(Submission.CODEC.fromBytes(exchange.getRequestBody().readAllBytes()));
        reply(exchange, QueryStatus.QUEUED);
      } else if (drops.getAndDecrement() > 0) {
        return;
      } else if (exchange.getRequestMethod().equals("DELETE")) {
        exchange.sendResponseHeaders(204, -1);
      } else if (path.endsWith(Routes.CANCEL)) {
        reply(exchange, QueryStatus.CANCELLED);
      } else if (path.endsWith(Routes.RESULT)) {
        sendFiles(exchange, export.apply(last));
      } else if (last != null && last.explain()) {
        reply(exchange, QueryStatus.explained("Of " + last.sql() + "\n\033[2Jnothing"));
      } else {
        reply(exchange, status.get());
      }
    }
  }

  private static void reply(HttpExchange exchange, QueryStatus status) throws IOException {
    reply(exchange, QueryStatus.CODEC.toBytes(status));
  }

  private static void reply(HttpExchange exchange, byte[] body) throws IOException {
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
  }

  private static void sendFiles(HttpExchange exchange, Path folder) throws IOException {
    exchange.sendResponseHeaders(200, 0);
    try (ZipOutputStream zip = new ZipOutputStream(exchange.getResponseBody(), UTF_8);
        Stream<Path> files = Files.list(folder)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Path file : files.toList()) {
        zip.putNextEntry(new ZipEntry(file.getFileName().toString()));
        Files.copy(file, zip);
      }
    }
  }
}
