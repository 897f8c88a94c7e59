package io.authcsher.dataflow;

import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.compiler.Compiler;
import io.authcsher.lake.InvalidInputException;
import java.util.List;

/**
 * Holds a compiled method, and says what running it shows the server. Compiling needs {@code
 * org.ow2.asm:asm-analysis}.
 *
 * @param program for the server: a class, its encrypted constants, and encrypted data for the
 *     trusted module
 * @param revealedBranches the source lines whose comparisons' outcomes the server sees
 * @param publicOperands the lines that make a value which the server knows, and which meets a
 *     protected one
 */
public record Compilation(
    byte[] program, List<String> revealedBranches, List<String> publicOperands) {
  /** A protected double has this many decimal places, unless others are asked for. */
  public static final int DEFAULT_SCALE = 6;

  /** Compiles a static method of that class, with the default scale. */
  public static Compilation of(DataflowKey key, Class<?> holder, String method) {
    return of(
        key, requireNonNull(holder.getClassLoader()), holder.getName(), method, DEFAULT_SCALE);
  }

  /**
   * Reads the class's file through the loader, and runs none of it.
   *
   * @throws InvalidInputException naming the source line of whatever is outside the subset
   */
  public static Compilation of(
      DataflowKey key, ClassLoader classes, String className, String method, int scale) {
    Compiler.Result result =
        new Compiler(classes, Secret.class).compile(key.key.dataflow(), className, method, scale);
    return new Compilation(result.program().toBytes(), result.branches(), result.publicOperands());
  }
}
