package io.authcsher.lake;

import io.authcsher.he.Encryptor;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerEncryptor;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** A forger's view of the wire format, written from its specification. */
public record WireCiphertext(PublicKey key, int limbs, long modulus, byte[] bytes) {
  private static final int WORD_BITS = 50;

  public int size() {
    return key.context().ringSize();
  }

  public long prime(int limb) {
    return key.context().prime(limb);
  }

  public long get(int half, int limb, int coefficient) {
    int bit = coefficient % 256 / 8 * WORD_BITS;
    int at = position(half, limb, coefficient);
    long word = words().get(at) >>> (bit % 64);
    if (bit % 64 + WORD_BITS > 64) {
      word |= words().get(at + 8) << (64 - bit % 64);
    }
    return word & ((1L << WORD_BITS) - 1);
  }

  public void set(int half, int limb, int coefficient, long word) {
    int bit = coefficient % 256 / 8 * WORD_BITS;
    int at = position(half, limb, coefficient);
    long change = word ^ get(half, limb, coefficient);
    words().put(at, words().get(at) ^ (change << (bit % 64)));
    if (bit % 64 + WORD_BITS > 64) {
      words().put(at + 8, words().get(at + 8) ^ (change >>> (64 - bit % 64)));
    }
  }

  /** Adds an integer to one coefficient of the phase. */
  public void addNoise(int coefficient, long noise) {
    for (int limb = 0; limb < limbs; limb++) {
      set(0, limb, coefficient, (get(0, limb, coefficient) + noise) % prime(limb));
    }
  }

  public void addToSlot(int slot, Number error) {
    add(encryptionOf(slot, error), 0);
  }

  /** X^(N/2) is the imaginary unit in every slot. */
  public void addToImaginaryPart(int slot, double error) {
    add(encryptionOf(slot, error), size() / 2);
  }

  /** Adds (1 + X + ... + X^(terms - 1)) / divisor, modulo Q. */
  public void addFraction(int terms, int divisor) {
    for (int limb = 0; limb < limbs; limb++) {
      long inverse =
          BigInteger.valueOf(divisor).modInverse(BigInteger.valueOf(prime(limb))).longValue();
      for (int i = 0; i < terms; i++) {
        set(0, limb, i, (get(0, limb, i) + inverse) % prime(limb));
      }
    }
  }

  private WireCiphertext encryptionOf(int slot, Number value) {
    WireCiphertext encrypted = new WireCiphertext(key, limbs, modulus, new byte[bytes.length]);
    if (modulus == 0) {
      double[] slots = new double[key.context().slots()];
      slots[slot] = value.doubleValue();
      try (Encryptor loop = new Encryptor(key, limbs, Engine.fastest())) {
        loop.encrypt(slots, encrypted.bytes, 0);
      }
    } else {
      long[] slots = new long[size()];
      slots[slot] = value.longValue();
      try (IntegerEncryptor loop =
          new IntegerEncryptor(key, limbs, Engine.fastest(), IntegerScheme.of(modulus))) {
        loop.encrypt(slots, encrypted.bytes, 0);
      }
    }
    return encrypted;
  }

  private void add(WireCiphertext other, int shift) {
    for (int half = 0; half < 2; half++) {
      for (int limb = 0; limb < limbs; limb++) {
        for (int i = 0; i < size(); i++) {
          long term = other.get(half, limb, i) * (i + shift < size() ? 1 : -1);
          int to = (i + shift) % size();
          set(half, limb, to, Math.floorMod(get(half, limb, to) + term, prime(limb)));
        }
      }
    }
  }

  private int position(int half, int limb, int coefficient) {
    int block = ((half * limbs + limb) * size() + coefficient) / 256;
    return (block * 25 + coefficient % 256 / 8 * WORD_BITS / 64) * 8 + coefficient % 8;
  }

  private LongBuffer words() {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  }
}
