package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.he.Context;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of an application's HE keys.
 *
 * @param wrappingKey what its seals and results are encrypted to
 * @param wrappedTo present if the key authority made it: the application's own key whose wrapping
 *     key it shares, and to which its secret is encrypted
 */
public record KeyInfo(
    String application,
    UUID id,
    int ringBits,
    int limbs,
    boolean bootstraps,
    byte[] wrappingKey,
    Status status,
    @Nullable UUID wrappedTo) {
  public static final Codec<KeyInfo> CODEC =
      Codec.object(
          (key, out) ->
              out.put("application", TEXT, key.application)
                  .put("id", ID, key.id)
                  .put("ringBits", INT, key.ringBits)
                  .put("limbs", INT, key.limbs)
                  .put("bootstraps", BOOLEAN, key.bootstraps)
                  .put("wrappingKey", BYTES, key.wrappingKey)
                  .put("status", Status.CODEC, key.status)
                  .optional("wrappedTo", ID, key.wrappedTo),
          in ->
              new KeyInfo(
                  in.get("application", TEXT),
                  in.get("id", ID),
                  in.get("ringBits", INT),
                  in.get("limbs", INT),
                  in.get("bootstraps", BOOLEAN),
                  in.get("wrappingKey", BYTES),
                  in.get("status", Status.CODEC),
                  in.optional("wrappedTo", ID)));

  public enum Status {
    IN_USE,
    /**
     * The key was rotated out. Nothing new is encrypted under it, and results that exist still
     * open.
     */
    SUPERSEDED,
    /** A rejection has ended it, and no new key has taken its place yet. */
    RETIRED;

    private static final Codec<Status> CODEC =
        spelled(
            Status.class,
            status ->
                switch (status) {
                  case IN_USE -> "IN_USE";
                  case SUPERSEDED -> "SUPERSEDED";
                  case RETIRED -> "RETIRED";
                });
  }

  public KeyInfo {
    Stream.of(application, id, wrappingKey, status).forEach(Objects::requireNonNull);
  }

  /** Describes a key that the application made itself. */
  public KeyInfo(
      String application,
      UUID id,
      int ringBits,
      int limbs,
      boolean bootstraps,
      byte[] wrappingKey,
      Status status) {
    this(application, id, ringBits, limbs, bootstraps, wrappingKey, status, null);
  }

  /**
   * Returns true if the key authority made this key. Rules hold under no other key, since an
   * application can make one that shows it what the consumer computed with.
   */
  public boolean issued() {
    return wrappedTo != null;
  }

  public Context context() {
    return Context.of(ringBits, limbs);
  }

  /** Returns how many multiplications the key allows before a sum. */
  public int depth() {
    return Planner.depthOf(limbs);
  }

  public KeyInfo with(Status changed) {
    return new KeyInfo(
        application, id, ringBits, limbs, bootstraps, wrappingKey, changed, wrappedTo);
  }
}
