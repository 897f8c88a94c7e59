package io.authcsher.lake.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.store.Location;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.Optional;

/** A keeper in another process. */
public record HttpKeeper(Replicas replicas) implements Keeper {
  @Override
  public Optional<byte[]> read(Location table, String name, long offset, int length) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (boolean more = true; more; ) {
      int wanted = Math.min(Routes.MAX_RANGE_BYTES, length - bytes.size());
      String query =
          "?table=%s&name=%s&offset=%s&length=%s"
              .formatted(
                  URLEncoder.encode(table.text(), UTF_8),
                  URLEncoder.encode(name, UTF_8),
                  offset + bytes.size(),
                  wanted);
      Optional<byte[]> range = replicas.fetch(Routes.OBJECTS + query, null, wanted);
      if (range.isEmpty()) {
        return range;
      }
      bytes.writeBytes(range.get());
      more = range.get().length == wanted && bytes.size() < length;
    }
    return Optional.of(bytes.toByteArray());
  }

  @Override
  public InputStream pass(PassRequest request) {
    return stream(request);
  }

  @Override
  public InputStream arrangedPass(ArrangedRequest request) {
    return stream(request);
  }

  @Override
  public String toString() {
    return replicas.toString();
  }

  private InputStream stream(Request request) {
    return replicas
        .request(Routes.PASSES, request.toBytes())
        .orElseGet(InputStream::nullInputStream);
  }
}
