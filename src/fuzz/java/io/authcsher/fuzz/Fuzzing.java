package io.authcsher.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks what must hold of every parser, whatever it is given. */
public final class Fuzzing {
  private static final long MAX_ALLOCATED_BYTES = 256 << 20;
  private static final int SEEDS = Integer.getInteger("fuzz.seeds", 12);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  /** Damages a valid input, parses it, and uses the result as the product does. */
  public interface Parse {
    void run(Damage damage) throws IOException;
  }

  private Fuzzing() {}

  public static void check(byte[] input, Parse parse) {
    check(input, List.of(AuthCsherException.class, HeException.class), parse);
  }

  /**
   * The parser may throw only the listed refusals, and none for an undamaged input, or the target
   * would test nothing.
   */
  public static void check(byte[] input, List<Class<?>> refusals, Parse parse) {
    Runnable once = () -> run(new Damage(input), refusals, parse);
    // The first run may have paid for loading and instrumenting classes.
    if (allocatedBy(once) >= MAX_ALLOCATED_BYTES) {
      assertThat(allocatedBy(once)).as("bytes allocated").isLessThan(MAX_ALLOCATED_BYTES);
    }
  }

  private static void run(Damage damage, List<Class<?>> refusals, Parse parse) {
    try {
      parse.run(damage);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      if (!damage.isDone() || refusals.stream().noneMatch(type -> type.isInstance(e))) {
        throw e;
      }
    }
  }

  /**
   * Returns how many bytes this thread allocates on the Java heap for the action, garbage included.
   */
  static long allocatedBy(Runnable action) {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    action.run();
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }

  /** Returns the same seeds on every run. The first does no damage. */
  static Stream<byte[]> seeds() {
    Random random = new Random(1);
    return IntStream.range(0, SEEDS)
        .mapToObj(
            index -> {
              byte[] seed = new byte[index == 0 ? 0 : 8 + random.nextInt(40)];
              random.nextBytes(seed);
              return seed;
            });
  }
}
