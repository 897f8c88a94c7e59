package io.authcsher.lake.internal.protocol.seal;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.set;

import io.authcsher.he.Fold;
import io.authcsher.he.IntegerScheme;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.shares.TagScheme;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says what the range sums and residuals of a seal cover. The consumer states it from signed
 * metadata and its own requests.
 *
 * @param claim the signed {@link io.authcsher.lake.internal.authority.Claim} of its tags, which a
 *     seal of release 0.1.0 lacks
 */
public record Seal(
    UUID id,
    Target target,
    long ciphertexts,
    Set<Tags> tags,
    Residuals residuals,
    byte @Nullable [] claim) {
  /** Takes a task's finished seals. */
  public interface Sink {
    /** Takes the range sums, and then the residuals. */
    void write(Seal seal, List<byte[]> sums);

    /** Returns the id for a seal that will be written here. */
    default UUID newId() {
      return RandomIds.next();
    }
  }

  /** Says what the ciphertexts after the range sums are. */
  public sealed interface Residuals {
    int count();
  }

  /**
   * Passes in stored order have a residual for each repetition, and every slot must be zero.
   *
   * @param gainBits one for each pass
   */
  public record BySlot(TagScheme scheme, List<Integer> gainBits) implements Residuals {
    public BySlot {
      gainBits = List.copyOf(gainBits);
    }

    @Override
    public int count() {
      return scheme.repetitions();
    }
  }

  /**
   * Arranged passes have two residuals for each prime, and the sum of each one's slots must be
   * zero. Their range sums are multiplied by their primes already.
   *
   * @param bitPrimes those under which the keeper sent bits. Each has two more residuals after all
   *     of the others, and every slot of these must be zero.
   * @param fillers the number of ciphertexts with fewer limbs than the target, which the seal's own
   *     count leaves out. If there are any, their range sums come last.
   */
  public record InnerProducts(
      List<IntegerScheme> primes, List<IntegerScheme> bitPrimes, long fillers)
      implements Residuals {
    public static final int REPETITIONS = 2;

    public InnerProducts {
      primes = List.copyOf(primes);
      bitPrimes = List.copyOf(bitPrimes);
      if (primes.isEmpty() || !primes.containsAll(bitPrimes) || fillers < 0) {
        throw new IllegalArgumentException("no such primes or fillers");
      }
    }

    @Override
    public int count() {
      return REPETITIONS * (primes.size() + bitPrimes.size()) + (fillers > 0 ? Fold.RANGE_SUMS : 0);
    }
  }

  private static final Codec<TagScheme> SCHEME =
      Codecs.spelled(
          TagScheme.class,
          scheme ->
              switch (scheme) {
                case BATCHED -> "BATCHED";
                case UNBATCHED -> "UNBATCHED";
              });
  private static final Codec<List<IntegerScheme>> PRIMES =
      list(LONG.as(IntegerScheme::of, IntegerScheme::modulus));

  /** Version 2 added the claim, and the seals that have primes in place of a scheme and gains. */
  public static final Codec<Seal> CODEC =
      Codec.object(
          (seal, out) -> {
            out.put("id", ID, seal.id)
                .put("target", Target.CODEC, seal.target)
                .put("ciphertexts", LONG, seal.ciphertexts)
                .put("tags", set(Tags.CODEC), seal.tags)
                .optional("claim", BYTES, seal.claim);
            if (seal.residuals instanceof BySlot slots) {
              out.put("scheme", SCHEME, slots.scheme())
                  .put("gainBits", list(INT), slots.gainBits());
            } else if (seal.residuals instanceof InnerProducts products) {
              out.put("primes", PRIMES, products.primes())
                  .put("fillers", LONG, products.fillers())
                  .optional(
                      "bitPrimes",
                      PRIMES,
                      products.bitPrimes().isEmpty() ? null : products.bitPrimes());
            }
          },
          in -> {
            List<IntegerScheme> primes = in.optional("primes", PRIMES);
            return new Seal(
                in.get("id", ID),
                in.get("target", Target.CODEC),
                in.get("ciphertexts", LONG),
                in.get("tags", set(Tags.CODEC)),
                primes != null
                    ? new InnerProducts(
                        primes,
                        in.getOrDefault("bitPrimes", PRIMES, List.of()),
                        in.get("fillers", LONG))
                    : new BySlot(in.get("scheme", SCHEME), in.get("gainBits", list(INT))),
                in.optional("claim", BYTES));
          });

  public Seal {
    tags = Set.copyOf(tags);
  }

  /** Describes a seal whose claim {@link Claims} has yet to add. */
  public Seal(UUID id, Target target, long ciphertexts, Set<Tags> tags, Residuals residuals) {
    this(id, target, ciphertexts, tags, residuals, null);
  }
}
