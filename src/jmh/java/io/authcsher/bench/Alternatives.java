package io.authcsher.bench;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Encryptor;
import io.authcsher.he.Engine;
import io.authcsher.he.Primes;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import io.authcsher.he.SecretKey;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.parameters.Planner;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** Measures what the paper compares itself with, on the same kernels as our own retrieval. */
@Warmup(iterations = 2, time = 2)
@Measurement(iterations = 2, time = 2)
@OperationsPerInvocation(Alternatives.ROWS * Alternatives.LANES)
public class Alternatives extends PerValue {
  static final int ROWS = 128;
  static final int LANES = 8192;

  // A stored ciphertext needs only the limbs of a sum, and none to reconstruct with.
  private static final int STORED_LIMBS = Planner.limbsFor(0) - Reconstruction.LIMBS_USED;

  private final PublicKey key = SecretKey.generate(Planner.contextFor(0)).newPublicKey();
  private final double[] slots = new Random(1).doubles(LANES, -0.5, 0.5).toArray();
  private final double[] signs = Arrays.stream(slots).map(Math::signum).toArray();
  private final Encryptor storing = new Encryptor(key, STORED_LIMBS, Engine.fastest());
  private final Encryptor serving = new Encryptor(key, key.context().limbs(), Engine.fastest());
  private final byte[] stored = new byte[key.context().wireBytes(STORED_LIMBS)];
  private final byte[] pair = new byte[2 * key.context().wireBytes(key.context().limbs())];
  private final SecretKeySpec macKey = new SecretKeySpec(Secret.generate().bytes(), "HmacSHA256");
  private final byte[] loadable;
  private final byte[] tag;

  public Alternatives() {
    this.loadable = Primes.STANDARD.get(0).truncate(key.encrypt(slots), STORED_LIMBS).toBytes();
    this.tag = tagOf(loadable);
  }

  @Benchmark
  public void encryptThenMacStore(Blackhole sink) {
    for (int row = 0; row < ROWS; row++) {
      storing.encrypt(slots, stored, 0);
      sink.consume(tagOf(stored));
    }
  }

  @Benchmark
  public void encryptThenMacRetrieve() {
    Ciphertext sum = verified();
    for (int row = 1; row < ROWS; row++) {
      try (Ciphertext before = sum;
          Ciphertext next = verified()) {
        sum = before.add(next);
      }
    }
    sum.close();
  }

  /** The retrieval of Akavia, Oren, Sapir and Vald: no tags and no check. */
  @Benchmark
  public void unauthenticated() {
    try (Reconstruction sum = new Reconstruction(key, key.context().limbs(), Engine.fastest())) {
      for (int row = 0; row < ROWS; row++) {
        serving.encrypt(slots, pair, 0);
        serving.encrypt(slots, pair, pair.length / 2);
        sum.add(pair, signs, 1, slots);
      }
      sum.finish().close();
    }
  }

  private Ciphertext verified() {
    if (!MessageDigest.isEqual(tag, tagOf(loadable))) {
      throw new IllegalStateException("the tag is wrong");
    }
    return Ciphertext.read(key, loadable);
  }

  private byte[] tagOf(byte[] ciphertext) {
    try {
      Mac mac = Mac.getInstance(macKey.getAlgorithm());
      mac.init(macKey);
      return mac.doFinal(ciphertext);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
