package io.authcsher.lake.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Operation;

/** A key authority in another process. */
public final class HttpAuthority {
  private static final int MAX_REPLY_BYTES = 1 << 30;

  private HttpAuthority() {}

  public static Authority at(Replicas replicas) {
    return Operation.implement(
        (operation, arguments) ->
            replicas
                .fetch(
                    Routes.AUTHORITY + operation.name(),
                    operation.writeRequest(arguments).getBytes(UTF_8),
                    MAX_REPLY_BYTES)
                .map(reply -> operation.readReply(new String(reply, UTF_8)))
                .orElse(null));
  }
}
