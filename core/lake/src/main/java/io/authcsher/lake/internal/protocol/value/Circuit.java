package io.authcsher.lake.internal.protocol.value;

import io.authcsher.he.BootstrapKey;
import io.authcsher.he.Ciphertext;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.ApplicationDirectory;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * CKKS operations under one key that keep bounds true and refuse overflow. Closing frees all
 * operands.
 */
public final class Circuit implements AutoCloseable {
  private static final int MIN_LIMBS_TO_MULTIPLY = 3;
  private static final int SPARE_BITS = 2;
  // A fresh encryption at the working scale is this many times noisier than a rescaling.
  private static final int FRESH_NOISE = 192;
  private static final double FLOODING = 1.0 / 16;
  private static final double MAX_PLAIN_SLOT = 0x1p40;

  private final ApplicationDirectory directory;
  private final Lineage lineage;
  private final PublicKey key;
  private final double slotNoise;
  private final Arena arena = new Arena();

  Circuit(ApplicationDirectory directory, Lineage lineage) {
    this.directory = directory;
    this.lineage = lineage;
    this.key = directory.publicKey(lineage.application(), lineage.key());
    this.slotNoise = Bounds.slotNoise(key.context());
  }

  Operand load(EncryptedVector vector) {
    return new Operand(vector.bounds(), arena.read(key, vector.ciphertexts().get(0)), 0);
  }

  /** Encrypts a 0 or 1 for each slot. */
  Operand encrypt(double[] slots) {
    return new Operand(
        Bounds.ofPlain(1, 0, 1).noisier(FRESH_NOISE * slotNoise), arena.own(key.encrypt(slots)), 0);
  }

  public Operand add(Operand a, Operand b) {
    return add(a, b, 1);
  }

  Operand add(Operand a, Operand b, int aligningNoise) {
    Bounds bounds = a.bounds().plus(b.bounds());
    Ciphertext sum = arena.own(inUnit(a, bounds.unit()).add(inUnit(b, bounds.unit())));
    boolean aligned =
        a.ciphertext().scale() == b.ciphertext().scale()
            && a.ciphertext().limbs() == b.ciphertext().limbs();
    return checked(
        new Operand(
            aligned ? bounds : bounds.noisier(aligningNoise * slotNoise), sum, a.idle() + b.idle()),
        0);
  }

  /** Adds the number to every slot, used or not. */
  public Operand plus(Operand a, double constant) {
    Operand sum = plus(a, new double[] {constant});
    return new Operand(sum.bounds(), sum.ciphertext(), a.idle() + constant);
  }

  /** Adds a number for each slot, with zero in the unused ones. */
  Operand plus(Operand operand, double[] numbers) {
    Operand a = rescaled(operand);
    Bounds bounds = a.bounds().plus(Bounds.ofPlain(a.bounds().unit(), numbers));
    Ciphertext sum = arena.own(a.ciphertext().addPlain(slotsOf(numbers, 1 / bounds.unit())));
    return checked(
        new Operand(bounds.noisier(numbers.length == 1 ? 0x1p-48 : slotNoise), sum, a.idle()), 0);
  }

  /** Multiplies without using a level. */
  public Operand times(Operand a, long factor) {
    Bounds bounds = a.bounds().timesPlain(a.bounds().unit(), (double) factor);
    return checked(
        new Operand(bounds, arena.own(a.ciphertext().multiply(factor)), a.idle() * (double) factor),
        0);
  }

  /** Multiplies by one number for all slots or one for each, and uses a level. */
  public Operand times(Operand operand, double resultUnit, double... numbers) {
    Operand a = rescaled(operand);
    requireLevel(a.ciphertext().limbs());

    Ciphertext product =
        arena.own(a.ciphertext().multiplyPlain(slotsOf(numbers, a.bounds().unit() / resultUnit)));
    double encodingNoise = a.bounds().load() * (numbers.length == 1 ? 0x1p-48 : slotNoise / 16);
    Bounds bounds = a.bounds().timesPlain(resultUnit, numbers).noisier(slotNoise + encodingNoise);
    return checked(
        new Operand(bounds, product, numbers.length == 1 ? a.idle() * numbers[0] : 0),
        a.bounds().load());
  }

  public Operand multiply(Operand left, Operand right) {
    Operand a = rescaled(left);
    Operand b = rescaled(right);
    int limbs = Math.min(a.ciphertext().limbs(), b.ciphertext().limbs());
    requireLevel(limbs);
    Ciphertext product =
        arena.own(
            a.ciphertext()
                .multiply(
                    b.ciphertext(),
                    directory.relinearizationKey(lineage.application(), lineage.key())));
    Bounds bounds = loweredTo(limbs, a).times(loweredTo(limbs, b)).noisier(slotNoise);
    return checked(
        new Operand(bounds, product, a.idle() * b.idle()),
        Math.max(a.bounds().load(), b.bounds().load()));
  }

  /**
   * Bootstraps. Slots must lie within 1, so a larger operand first spends a level on a larger unit.
   */
  Operand refresh(Operand operand) {
    BootstrapKey bootstrapping = directory.bootstrappingKey(lineage.application(), lineage.key());
    Bounds before = operand.bounds();
    Operand a =
        before.load() <= 1 + BootstrapKey.SLOT_ERROR
            ? operand
            : times(operand, before.unit() * Bounds.unitFor(before.load()), 1);
    Bounds bounds = a.bounds().noisier(BootstrapKey.SLOT_ERROR);
    // Unlike noise, this error may have the same sign in every unused slot.
    double unused =
        BootstrapKey.SLOT_ERROR * bounds.unit() * BootstrapKey.SLOTS / Bounds.SUMMED_NOISE;
    return new Operand(
        bounds.withNoise(bounds.noise() + unused),
        arena.own(bootstrapping.bootstrap(a.ciphertext())),
        a.idle());
  }

  Operand release(Operand total) {
    Operand sum = rescaled(total);
    Bounds noisy = sum.bounds().noisier(FRESH_NOISE * slotNoise);
    double flooding = FLOODING * noisy.error() / noisy.unit();
    return new Operand(
        noisy.noisier(flooding), arena.own(sum.ciphertext().keepOnlyTotal(key, flooding)), 0);
  }

  /** A product's bounds already allow for its rescaling. */
  public Operand rescaled(Operand a) {
    return a.ciphertext().needsRescale()
        ? new Operand(a.bounds(), arena.own(a.ciphertext().rescale()), a.idle())
        : a;
  }

  /** Frees all that the steps made, except their result. */
  public Operand scoped(Supplier<Operand> steps) {
    return arena.scoped(steps);
  }

  @Override
  public void close() {
    arena.close();
  }

  private static void requireLevel(int limbs) {
    if (limbs < MIN_LIMBS_TO_MULTIPLY) {
      throw SchemeArithmetic.tooDeep();
    }
  }

  private static double[] slotsOf(double[] numbers, double factor) {
    double[] slots = Arrays.stream(numbers).map(number -> number * factor).toArray();
    if (!Arrays.stream(slots).allMatch(slot -> Math.abs(slot) <= MAX_PLAIN_SLOT)) {
      throw overflow();
    }
    return slots;
  }

  private Bounds loweredTo(int limbs, Operand a) {
    return a.ciphertext().limbs() == limbs ? a.bounds() : a.bounds().noisier(slotNoise);
  }

  private Ciphertext inUnit(Operand a, double unit) {
    double factor = a.bounds().unit() / unit;
    if (!(factor <= 0x1p62)) {
      throw overflow();
    }
    return factor == 1 ? a.ciphertext() : arena.own(a.ciphertext().multiply((long) factor));
  }

  private Operand checked(Operand result, double operandLoad) {
    double bits =
        Math.log(Math.max(result.bounds().load(), operandLoad) * result.ciphertext().scale())
            / Math.log(2);
    if (!(bits + SPARE_BITS < key.context().modulusBits(result.ciphertext().limbs())
        && result.bounds().unit() >= Double.MIN_NORMAL)) {
      throw overflow();
    }
    return result;
  }

  private static InvalidInputException overflow() {
    return new InvalidInputException(
        "The result could overflow its ciphertext. Declare tighter bounds, bring the operands to"
            + " similar sizes, or raise the read option 'depth'.");
  }
}
