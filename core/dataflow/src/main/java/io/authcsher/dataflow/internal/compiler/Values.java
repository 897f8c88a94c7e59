package io.authcsher.dataflow.internal.compiler;

import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.lake.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.Interpreter;

/**
 * Makes a node for each instruction that computes something, and refuses those outside the subset.
 */
final class Values extends Interpreter<Node> implements Opcodes {
  private static final Map<Integer, NumberType> CASTS =
      Map.of(
          I2L,
          NumberType.LONG,
          I2D,
          NumberType.DOUBLE,
          L2I,
          NumberType.INT,
          L2D,
          NumberType.DOUBLE,
          D2I,
          NumberType.INT,
          D2L,
          NumberType.LONG);
  private static final Map<Integer, NumberType> LOADS =
      Map.of(IALOAD, NumberType.INT, LALOAD, NumberType.LONG, DALOAD, NumberType.DOUBLE);
  private static final Map<Integer, NumberType> ELEMENTS =
      Map.of(T_INT, NumberType.INT, T_LONG, NumberType.LONG, T_DOUBLE, NumberType.DOUBLE);

  private final Graph graph;
  private final BiFunction<MethodInsnNode, List<? extends Node>, Node> inliner;

  String place = "";

  Values(Graph graph, BiFunction<MethodInsnNode, List<? extends Node>, Node> inliner) {
    super(ASM9);
    this.graph = graph;
    this.inliner = inliner;
  }

  Node literal(Number value) {
    NumberType type =
        value instanceof Double
            ? NumberType.DOUBLE
            : value instanceof Long ? NumberType.LONG : NumberType.INT;
    Node node = add(Node.Kind.LITERAL, type, NOP, List.of());
    node.number = type.toBits(value);
    return node;
  }

  Node add(Node.Kind kind, NumberType type, int opcode, List<? extends Node> inputs) {
    Node node = new Node(kind, type, kind == Node.Kind.NEW_ARRAY, place, inputs);
    node.opcode = opcode;
    return graph.add(node);
  }

  /** Returns a placeholder for a slot that holds nothing. */
  @Override
  public Node newValue(@Nullable Type type) {
    return new Node(Node.Kind.LITERAL, NumberType.INT, false, place, List.of());
  }

  @Override
  public Node newOperation(AbstractInsnNode step) {
    int opcode = step.getOpcode();
    if (opcode >= ICONST_M1 && opcode <= ICONST_5) {
      return literal(opcode - ICONST_0);
    }
    return switch (opcode) {
      case LCONST_0, LCONST_1 -> literal((long) opcode - LCONST_0);
      case DCONST_0, DCONST_1 -> literal((double) opcode - DCONST_0);
      case BIPUSH, SIPUSH -> literal(((IntInsnNode) step).operand);
      default -> {
        if (step instanceof LdcInsnNode constant
            && constant.cst instanceof Number number
            && !(number instanceof Float)) {
          yield literal(number);
        }
        throw unsupported(opcode);
      }
    };
  }

  @Override
  public Node copyOperation(AbstractInsnNode step, Node value) {
    return value;
  }

  @Override
  public Node unaryOperation(AbstractInsnNode step, Node value) {
    int opcode = step.getOpcode();
    return switch (opcode) {
      case INEG, LNEG, DNEG -> add(Node.Kind.ARITHMETIC, value.type, opcode, List.of(value));
      case IINC ->
          add(
              Node.Kind.ARITHMETIC,
              value.type,
              IADD,
              List.of(value, literal(((IincInsnNode) step).incr)));
      case ARRAYLENGTH -> add(Node.Kind.LENGTH, NumberType.INT, opcode, List.of(value));
      case NEWARRAY ->
          add(
              Node.Kind.NEW_ARRAY,
              typeIn(ELEMENTS, ((IntInsnNode) step).operand, opcode),
              opcode,
              List.of(value));
      default -> add(Node.Kind.CAST, typeIn(CASTS, opcode, opcode), opcode, List.of(value));
    };
  }

  @Override
  public Node binaryOperation(AbstractInsnNode step, Node a, Node b) {
    int opcode = step.getOpcode();
    if (opcode == LCMP || opcode == DCMPL || opcode == DCMPG) {
      return add(Node.Kind.COMPARE, NumberType.INT, opcode, List.of(a, b));
    }
    return opcode >= IADD && opcode <= LXOR
        ? add(Node.Kind.ARITHMETIC, a.type, opcode, List.of(a, b))
        : add(Node.Kind.LOAD, typeIn(LOADS, opcode, opcode), opcode, List.of(a, b));
  }

  @Override
  public Node ternaryOperation(AbstractInsnNode step, Node array, Node index, Node value) {
    return add(Node.Kind.STORE, value.type, step.getOpcode(), List.of(array, index, value));
  }

  @Override
  public Node naryOperation(AbstractInsnNode step, List<? extends Node> values) {
    if (step.getOpcode() != INVOKESTATIC) {
      throw unsupported(step.getOpcode());
    }
    return inliner.apply((MethodInsnNode) step, values);
  }

  @Override
  public void returnOperation(AbstractInsnNode step, Node value, Node expected) {
    throw new IllegalStateException("returns become edges");
  }

  @Override
  public Node merge(Node a, Node b) {
    throw new IllegalStateException("phis merge values");
  }

  InvalidInputException unsupported(int opcode) {
    if (opcode >= GETSTATIC && opcode <= PUTFIELD) {
      return Node.refusal(
          place, "a field", "Pass it as a parameter, or make it a static final number.");
    }
    if ((opcode >= INVOKEVIRTUAL && opcode <= NEW) || opcode == ATHROW) {
      return Node.refusal(
          place,
          "an object, a lambda or an exception",
          "Use static methods on numbers and arrays.");
    }
    return Node.refusal(
        place,
        "this type or operation",
        "Use int, long and double, and arrays of them with one dimension.");
  }

  private NumberType typeIn(Map<Integer, NumberType> types, int key, int opcode) {
    return Optional.ofNullable(types.get(key)).orElseThrow(() -> unsupported(opcode));
  }
}
