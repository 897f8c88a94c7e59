package io.authcsher.dataflow.internal.program;

import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.INTS;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.spelled;

import io.authcsher.lake.internal.common.codec.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Describes one step of a program, on numbered registers.
 *
 * @param type of the result, or of the operands of a comparison
 * @param opcode the JVM's, for public arithmetic, and from IFEQ to IFLE for a branch
 * @param number a literal's bits, a parameter's or constant's position, or the step to jump to
 * @param scheme what a conversion encrypts in
 */
public record Instruction(
    Op op,
    NumberType type,
    int opcode,
    int target,
    int[] inputs,
    long number,
    @Nullable Scheme scheme) {
  static final Codec<Instruction> CODEC =
      Codec.object(
          (step, out) ->
              out.put("op", Op.CODEC, step.op)
                  .put("type", NumberType.CODEC, step.type)
                  .put("opcode", INT, step.opcode)
                  .put("target", INT, step.target)
                  .put("inputs", INTS, step.inputs)
                  .put("number", LONG, step.number)
                  .optional("scheme", Scheme.CODEC, step.scheme),
          in ->
              new Instruction(
                  in.get("op", Op.CODEC),
                  in.get("type", NumberType.CODEC),
                  in.get("opcode", INT),
                  in.get("target", INT),
                  in.get("inputs", INTS),
                  in.get("number", LONG),
                  in.optional("scheme", Scheme.CODEC)));

  public enum Op {
    PARAMETER,
    LITERAL,
    MOVE,
    PUBLIC,
    NEW_ARRAY,
    NEW_PROTECTED_ARRAY,
    LOAD,
    STORE,
    LENGTH,
    JUMP,
    /** Compares a public int with zero. */
    BRANCH,
    PROTECTED_BRANCH,
    CONSTANT,
    /** Loads a literal that is only compared with, and so never leaves the trusted module. */
    THRESHOLD,
    /** Puts a public value where a protected one is expected. */
    KNOWN,
    ADD,
    SUBTRACT,
    NEGATE,
    SCALE,
    MULTIPLY,
    TO_FACTOR,
    CAST,
    RETURN;

    private static final Codec<Op> CODEC =
        spelled(
            Op.class,
            op ->
                switch (op) {
                  case PARAMETER -> "PARAMETER";
                  case LITERAL -> "LITERAL";
                  case MOVE -> "MOVE";
                  case PUBLIC -> "PUBLIC";
                  case NEW_ARRAY -> "NEW_ARRAY";
                  case NEW_PROTECTED_ARRAY -> "NEW_HIDDEN_ARRAY";
                  case LOAD -> "LOAD";
                  case STORE -> "STORE";
                  case LENGTH -> "LENGTH";
                  case JUMP -> "JUMP";
                  case BRANCH -> "BRANCH";
                  case PROTECTED_BRANCH -> "HIDDEN_BRANCH";
                  case CONSTANT -> "CONSTANT";
                  case THRESHOLD -> "THRESHOLD";
                  case KNOWN -> "KNOWN";
                  case ADD -> "ADD";
                  case SUBTRACT -> "SUBTRACT";
                  case NEGATE -> "NEGATE";
                  case SCALE -> "SCALE";
                  case MULTIPLY -> "MULTIPLY";
                  case TO_FACTOR -> "TO_FACTOR";
                  case CAST -> "CAST";
                  case RETURN -> "RETURN";
                });
  }

  /** Takes the sign of the first operand less the second. Conditions are in the JVM's order. */
  public static boolean holds(int condition, int sign) {
    return new boolean[] {sign == 0, sign != 0, sign < 0, sign >= 0, sign > 0, sign <= 0}
        [condition];
  }
}
