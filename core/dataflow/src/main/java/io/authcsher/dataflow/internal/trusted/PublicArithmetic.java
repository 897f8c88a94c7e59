package io.authcsher.dataflow.internal.trusted;

import io.authcsher.dataflow.internal.program.NumberType;

/**
 * Repeats the JVM's arithmetic on public values, by opcode. Each family has its int, long, float
 * and double member in a row.
 */
final class PublicArithmetic {
  private static final int ADD = 96;
  private static final int SUBTRACT = 100;
  private static final int MULTIPLY = 104;
  private static final int DIVIDE = 108;
  private static final int REMAINDER = 112;
  private static final int NEGATE = 116;
  private static final int SHIFT_LEFT = 120;
  private static final int SHIFT_RIGHT = 122;
  private static final int SHIFT_UNSIGNED = 124;
  private static final int AND = 126;
  private static final int OR = 128;
  private static final int XOR = 130;
  private static final int LAST_BITWISE = 131;
  private static final int COMPARE_LONGS = 148;
  private static final int COMPARE_WITH_NAN_LESS = 151;
  private static final int COMPARE_WITH_NAN_GREATER = 152;

  private PublicArithmetic() {}

  /** Returns a result of the given type. An operation with one operand ignores the second. */
  static Number apply(int opcode, NumberType type, Number a, Number b) {
    if (opcode == COMPARE_LONGS) {
      return Long.compare(a.longValue(), b.longValue());
    }
    if (opcode == COMPARE_WITH_NAN_LESS || opcode == COMPARE_WITH_NAN_GREATER) {
      double x = a.doubleValue();
      double y = b.doubleValue();
      return x < y ? -1 : x > y ? 1 : x == y ? 0 : opcode == COMPARE_WITH_NAN_LESS ? -1 : 1;
    }
    if (opcode > LAST_BITWISE) {
      return type.fromBits(type == NumberType.INT ? a.intValue() : type.toBits(a));
    }
    if (type == NumberType.DOUBLE) {
      return onDoubles(opcode & ~3, a.doubleValue(), b.doubleValue());
    }
    return type.fromBits(
        onIntegers(
            opcode < SHIFT_LEFT ? opcode & ~3 : opcode & ~1,
            type.bits(),
            a.longValue(),
            b.longValue()));
  }

  private static double onDoubles(int family, double a, double b) {
    return switch (family) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      case NEGATE -> -a;
      default -> throw new IllegalArgumentException("no such operation");
    };
  }

  private static long onIntegers(int family, int bits, long a, long b) {
    int shift = (int) b & (bits - 1);
    return switch (family) {
      case ADD -> a + b;
      case SUBTRACT -> a - b;
      case MULTIPLY -> a * b;
      case DIVIDE -> a / b;
      case REMAINDER -> a % b;
      case NEGATE -> -a;
      case SHIFT_LEFT -> a << shift;
      case SHIFT_RIGHT -> a >> shift;
      case SHIFT_UNSIGNED -> (a & (-1L >>> (Long.SIZE - bits))) >>> shift;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      default -> throw new IllegalArgumentException("no such operation");
    };
  }
}
