package io.authcsher.he;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Evaluates the bootstrapped gates of BinFHE at its LPF_STD128 parameters. Whatever key an input is
 * under, the output is a well-formed sample under this key's {@link GateSecret}. It is thread-safe,
 * and holds 165 MB on the heap and 126 MB outside it.
 */
public final class GateKey implements AutoCloseable {
  /** A gate sees its input on a circle of this many steps. */
  public static final int STEPS = 2048;

  static final int RING = 1024;
  static final int SHORT_SECRET = 556;
  static final int GADGET_ROWS = 6;
  static final int SEED_BYTES = 32;

  private static final int MODULUS = 134215681;
  private static final int STEP_BITS = 11;
  private static final int GADGETS = 2 * SHORT_SECRET;

  public static final int BYTES =
      SEED_BYTES
          + Integer.BYTES * GADGETS * GADGET_ROWS * RING
          + Short.BYTES * SwitchTable.rowsFor(RING + Bfv.SIZE);

  private final SwitchTable fromGates;
  private final SwitchTable fromBfv;
  private final long rotationKey;
  private final Cleaner.Cleanable cleanable;

  /** Takes what {@link GateSecret#newKey} gives, or throws a {@link MalformedDataException}. */
  public GateKey(byte[] bytes) {
    if (bytes.length != BYTES) {
      throw new MalformedDataException("a gate key has the wrong size");
    }
    Keystream randomHalves = new Keystream(Arrays.copyOf(bytes, SEED_BYTES), 0);
    ByteBuffer bodies = ByteBuffer.wrap(bytes).position(SEED_BYTES);
    IntBuffer steps = IntBuffer.allocate(GADGETS * GADGET_ROWS * 2 * RING);
    for (int gadget = 0; gadget < GADGETS; gadget++) {
      long[] gadgetHalves = nextGadgetHalves(randomHalves);
      for (int row = 0; row < GADGET_ROWS; row++) {
        for (int i = 0; i < RING; i++) {
          steps.put(centred(gadgetHalves[row * RING + i]));
        }
        for (int i = 0; i < RING; i++) {
          steps.put(centred(bodies.getInt()));
        }
      }
    }
    this.fromGates = new SwitchTable(RING, randomHalves, bodies);
    this.fromBfv = new SwitchTable(Bfv.SIZE, randomHalves, bodies);
    long handle = Jni.newRotationKey(steps.array());
    this.rotationKey = handle;
    this.cleanable = Handle.CLEANER.register(this, () -> Jni.close(handle));
  }

  /**
   * Applies a function to the sum of the inputs, which are gates' outputs or parts of a BFV
   * ciphertext. Each input adds the noise of a key switch, so add up what can be added first.
   *
   * @param function from a step in the first half of the circle to a point; half a circle further
   *     on, the gate gives the opposite point
   */
  public Sample evaluate(IntUnaryOperator function, Sample... inputs) {
    short[] sum = new short[SHORT_SECRET + 1];
    for (Sample input : inputs) {
      (input.words.length > Bfv.SIZE ? fromBfv : fromGates).addTo(sum, input);
    }
    int[] steps = new int[sum.length];
    Arrays.setAll(steps, i -> Sample.nearestStep(sum[i] << Short.SIZE, STEP_BITS));
    int[] table = new int[RING];
    for (int i = 0; i < RING; i++) {
      int step = (steps[SHORT_SECRET] - i) & (STEPS - 1);
      int point = step < RING ? function.applyAsInt(step) : -function.applyAsInt(step - RING);
      table[i] = centred(Math.round(point * (MODULUS / 0x1p32)));
    }
    int[] pair = rotate(table, Arrays.copyOf(steps, SHORT_SECRET));
    int[] randomHalf = new int[RING];
    Arrays.setAll(randomHalf, i -> Sample.fraction(-pair[i], MODULUS));
    return new Excerpt(randomHalf, new int[] {Sample.fraction(pair[RING], MODULUS)}, 0).sample(0);
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  private int[] rotate(int[] table, int[] exponents) {
    try {
      return Jni.blindRotate(rotationKey, table, exponents);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  static long[] nextGadgetHalves(Keystream randomHalves) {
    return Residues.uniform(randomHalves, GADGET_ROWS * RING, MODULUS);
  }

  static int centred(long number) {
    return Math.floorMod(number + MODULUS / 2, MODULUS) - MODULUS / 2;
  }
}
