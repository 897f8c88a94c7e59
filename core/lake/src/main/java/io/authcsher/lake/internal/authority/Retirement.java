package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.set;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.common.codec.Codec;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * Lists what one rejection has put out of use for good: a key for all tables, and tags for all
 * applications.
 *
 * @param unproven the tags that end for this application alone, since it had no claim or no grant
 */
public record Retirement(
    String application, UUID key, Set<Tags> tags, Set<Tags> unproven, long timeMillis) {
  public static final Codec<Retirement> CODEC =
      Codec.object(
          (retirement, out) ->
              out.put("application", TEXT, retirement.application)
                  .put("key", ID, retirement.key)
                  .put("tags", set(Tags.CODEC), retirement.tags)
                  .optional(
                      "unproven",
                      set(Tags.CODEC),
                      retirement.unproven.isEmpty() ? null : retirement.unproven)
                  .put("timeMillis", LONG, retirement.timeMillis),
          in ->
              new Retirement(
                  in.get("application", TEXT),
                  in.get("key", ID),
                  in.get("tags", set(Tags.CODEC)),
                  in.getOrDefault("unproven", set(Tags.CODEC), Set.of()),
                  in.get("timeMillis", LONG)));

  public Retirement {
    requireNonNull(application);
    requireNonNull(key);
    tags.forEach(Objects::requireNonNull);
  }
}
