package io.authcsher.e2e;

import io.authcsher.lake.internal.common.codec.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Passes HTTP on to a server of the test's own, byte for byte, and cuts a connection where a test
 * says so.
 */
final class FaultProxy implements AutoCloseable {
  private static final Pattern REQUEST = Pattern.compile("(GET|PUT|POST|DELETE|HEAD) /\\S*");

  interface Gate {
    /**
     * The proxy calls this with -1 before a request is passed on, and then before each part of its
     * reply. It may block.
     */
    boolean isOpen(String request, long repliedBytes) throws InterruptedException;
  }

  volatile Gate gate = (request, replied) -> true;
  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.daemons("fault-proxy"));

  private interface Watcher {
    boolean lets(String start, int bytes) throws InterruptedException;
  }

  FaultProxy(String server) throws IOException {
    URI target = URI.create(server);
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              threads.execute(() -> connect(client, target));
            }
          } catch (IOException closed) {
            threads.shutdownNow();
          }
        });
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void connect(Socket client, URI target) {
    AtomicReference<String> request = new AtomicReference<>();
    AtomicLong replied = new AtomicLong();
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target.getPort())) {
      threads.execute(
          () ->
              pump(
                  server,
                  client,
                  (start, bytes) ->
                      start.startsWith("HTTP/1.1 100")
                          || gate.isOpen(request.get(), replied.getAndAdd(bytes))));
      pump(
          client,
          server,
          (start, bytes) -> {
            Matcher line = REQUEST.matcher(start);
            if (!line.lookingAt()) {
              return true;
            }
            request.set(line.group());
            replied.set(0);
            return gate.isOpen(line.group(), -1);
          });
    } catch (IOException serverIsDown) {
      // The client sees its connection closed.
    }
  }

  private static void pump(Socket from, Socket to, Watcher watcher) {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int count;
          (count = from.getInputStream().read(buffer)) > 0
              && watcher.lets(
                  new String(buffer, 0, Math.min(count, 400), StandardCharsets.ISO_8859_1),
                  count); ) {
        to.getOutputStream().write(buffer, 0, count);
      }
    } catch (IOException | InterruptedException cut) {
      // Both ends see their connection closed.
    }
  }
}
