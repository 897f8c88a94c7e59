package io.authcsher.he;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Holds an LWE encryption of a point on a circle of 2^32 steps. It has a random half, which is a
 * vector, and then a body. The point is the body plus the inner product of that vector and the
 * secret.
 */
public final class Sample {
  final int[] words;

  Sample(int[] words) {
    this.words = words;
  }

  /** Returns a sample of the size of a gate's output, which anyone can read. */
  public static Sample constant(int point) {
    return new Sample(new int[GateKey.RING + 1]).plus(point);
  }

  /**
   * Reads a sample that a gate gave. Throws a {@link BufferUnderflowException} if it is cut short.
   */
  public static Sample read(ByteBuffer in) {
    return new Sample(readInts(in, GateKey.RING + 1));
  }

  public byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES * words.length);
    out.asIntBuffer().put(words);
    return out.array();
  }

  /** Returns true for the constant zero, which needs no gate. */
  public boolean isPlainZero() {
    return Arrays.stream(words).allMatch(word -> word == 0);
  }

  public Sample plus(int point) {
    int[] sum = words.clone();
    sum[sum.length - 1] += point;
    return new Sample(sum);
  }

  public Sample plus(Sample other) {
    if (other.words.length != words.length) {
      throw new IllegalArgumentException("the samples are under secrets of different sizes");
    }
    return new Sample(
        IntStream.range(0, words.length).map(i -> words[i] + other.words[i]).toArray());
  }

  public Sample times(int factor) {
    return new Sample(Arrays.stream(words).map(word -> word * factor).toArray());
  }

  int decrypt(long[] secret, int bits) {
    int point = words[secret.length];
    for (int i = 0; i < secret.length; i++) {
      point += words[i] * (int) secret[i];
    }
    return nearestStep(point, bits);
  }

  /** Returns the step that is nearest to the point, on a circle of two to that many steps. */
  static int nearestStep(int point, int bits) {
    return (point + (Integer.MIN_VALUE >>> bits)) >>> (Integer.SIZE - bits);
  }

  static int fraction(long numerator, long denominator) {
    return (int) Math.round(numerator * (0x1p32 / denominator));
  }

  static int[] readInts(ByteBuffer in, int count) {
    int[] ints = new int[count];
    in.asIntBuffer().get(ints);
    in.position(in.position() + Integer.BYTES * count);
    return ints;
  }
}
