package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.set;

import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A consumer's statement that a seal under an application's key covers some tags. The authority
 * cannot read a seal, so this is the application's proof that it had a verdict to give on them.
 *
 * @param tags by the name of their producer
 */
public record Claim(String application, UUID key, UUID table, Map<String, Set<Tags>> tags) {
  private static final Codec<Claim> CODEC =
      Codec.object(
          (claim, out) ->
              out.put("application", TEXT, claim.application)
                  .put("key", ID, claim.key)
                  .put("table", ID, claim.table)
                  .put("tags", Codecs.map(set(Tags.CODEC)), claim.tags),
          in ->
              new Claim(
                  in.get("application", TEXT),
                  in.get("key", ID),
                  in.get("table", ID),
                  in.get("tags", Codecs.map(set(Tags.CODEC)))));

  public Claim {
    tags.keySet().forEach(Names::require);
  }

  /** Reads a signed claim, and does not check its signature. */
  public static Claim read(byte[] signed) {
    return Format.CLAIM.decode(Signed.unchecked(signed), CODEC).header();
  }

  public byte[] signedBy(Signer consumer) {
    return Signed.sign(consumer, Format.CLAIM.encode(CODEC, this));
  }
}
