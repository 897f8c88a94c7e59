package io.authcsher.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.protocol.wire.Routes;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * A request and its reply. Bodies have a character for each byte, and the lake's path is a
 * placeholder. A long reply is kept as its hash, and a stream of ciphertexts as its length.
 */
record Exchange(
    Service service, Role role, String route, String request, int status, String reply) {
  static final String LAKE = "$LAKE";
  private static final int LONG_REPLY = 1 << 16;
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  static Exchange of(
      Service service,
      Role role,
      String route,
      byte[] request,
      HttpResponse<byte[]> reply,
      Path lake) {
    boolean isPass = route.equals(Routes.PASSES);
    // The header of a pass's request is all of it, and its length depends on the lake's path.
    int skipped = isPass ? Format.PREFIX_BYTES + Integer.BYTES : 0;
    byte[] body = reply.body();
    String kept = new String(body, ISO_8859_1);
    if (isPass) {
      kept = body.length + " bytes";
    } else if (body.length > LONG_REPLY) {
      kept = "SHA-256 " + HexFormat.of().formatHex(Sha256.of(body));
    }
    return new Exchange(
        service,
        role,
        route.replace(URLEncoder.encode(lake.toString(), UTF_8), LAKE),
        new String(request, ISO_8859_1).substring(skipped).replace(lake.toString(), LAKE),
        reply.statusCode(),
        kept.replace(lake.toString(), LAKE));
  }

  String routeIn(Path lake) {
    return route.replace(LAKE, URLEncoder.encode(lake.toString(), UTF_8));
  }

  byte[] requestIn(Path lake) {
    byte[] body = request.replace(LAKE, lake.toString()).getBytes(ISO_8859_1);
    return route.equals(Routes.PASSES)
        ? ByteBuffer.allocate(9 + body.length)
            .put("ACRQ\1".getBytes(UTF_8))
            .putInt(body.length)
            .put(body)
            .array()
        : body;
  }

  static HttpResponse<byte[]> send(String url, String authorization, byte[] body)
      throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url)).header("Authorization", authorization);
    if (body.length > 0) {
      request.POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }
    try {
      return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }
}
