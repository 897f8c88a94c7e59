package io.authcsher.dataflow.internal.compiler;

import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.program.Instruction;
import io.authcsher.dataflow.internal.program.Instruction.Op;
import io.authcsher.dataflow.internal.program.NumberType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/**
 * Turns the graph into instructions on registers. It puts in the conversions, and makes moves of
 * the phis.
 */
final class Lowering implements Opcodes {
  record Register(NumberType type, boolean array, boolean isProtected) {}

  final List<Instruction> code = new ArrayList<>();
  final List<Register> registers = new ArrayList<>();
  final List<Node> constants = new ArrayList<>();

  private final Map<Node, Integer> assigned = new HashMap<>();
  private final Map<Block, Integer> starts = new HashMap<>();
  private final Map<Integer, Block> jumps = new HashMap<>();

  Lowering(Graph graph) {
    for (Block block : graph.blocks) {
      starts.put(block, code.size());
      block.body.stream().filter(node -> node.live).forEach(this::lower);
      if (block.edges.size() == 2) {
        int branch = code.size() - 1;
        follow(block.edges.get(1));
        aim(branch, code.size());
      }
      block.edges.stream().findFirst().ifPresent(this::follow);
    }
    jumps.forEach((at, block) -> aim(at, requireNonNull(starts.get(block))));
  }

  static boolean revealsOutcome(Node node) {
    return node.kind == Node.Kind.BRANCH
        && node.inputs.stream().anyMatch(operand -> operand.isProtected);
  }

  private void lower(Node node) {
    int[] inputs = node.inputs.stream().mapToInt(this::registerOf).toArray();
    switch (node.kind) {
      case PARAMETER -> emit(Op.PARAMETER, node, node.number);
      case LITERAL -> literal(node);
      case ARITHMETIC, CAST -> {
        if (node.isProtected) {
          protectedArithmetic(node);
        } else {
          emit(Op.PUBLIC, node, 0, inputs);
        }
      }
      case NEW_ARRAY ->
          emit(node.isProtected ? Op.NEW_PROTECTED_ARRAY : Op.NEW_ARRAY, node, 0, inputs);
      case LOAD -> emit(Op.LOAD, node, 0, inputs);
      case STORE ->
          emit(
              Op.STORE,
              node,
              0,
              inputs[0],
              inputs[1],
              node.inputs.get(0).isProtected ? protectedRegister(node.inputs.get(2)) : inputs[2]);
      case LENGTH -> emit(Op.LENGTH, node, 0, inputs);
      case BRANCH -> branch(node, inputs);
      case RETURN -> emit(Op.RETURN, node, 0, protectedRegister(node.inputs.get(0)));
      case PHI, COMPARE ->
          throw Node.refusal(
              node.place, "a comparison without a branch", "Compile the class with javac.");
    }
  }

  private void literal(Node node) {
    if (!node.isProtected) {
      emit(Op.LITERAL, node, node.number);
    } else if (node.uses.stream().allMatch(use -> use.kind == Node.Kind.BRANCH)) {
      emit(Op.THRESHOLD, node, node.number);
    } else {
      emit(Op.CONSTANT, node, constants.size());
      constants.add(node);
    }
  }

  private void protectedArithmetic(Node node) {
    Node a = node.inputs.get(0);
    Node b = node.inputs.get(node.inputs.size() - 1);
    if (node.kind == Node.Kind.CAST) {
      emit(Op.CAST, node, 0, protectedRegister(a));
    } else if (Inference.familyOf(node) == INEG) {
      emit(Op.NEGATE, node, 0, protectedRegister(a));
    } else if (Inference.familyOf(node) != IMUL) {
      emit(
          Inference.familyOf(node) == IADD ? Op.ADD : Op.SUBTRACT,
          node,
          0,
          protectedRegister(a),
          protectedRegister(b));
    } else if (a.isProtected && b.isProtected) {
      emit(Op.MULTIPLY, node, 0, factor(a), factor(b));
    } else {
      emit(
          Op.SCALE,
          node,
          0,
          protectedRegister(a.isProtected ? a : b),
          registerOf(a.isProtected ? b : a));
    }
  }

  private void branch(Node node, int[] inputs) {
    boolean isProtected = revealsOutcome(node);
    int[] operands =
        isProtected
            ? node.inputs.stream().mapToInt(this::protectedRegister).toArray()
            : new int[] {
              temporary(Op.PUBLIC, node.opcode, new Register(NumberType.INT, false, false), inputs)
            };
    code.add(
        new Instruction(
            isProtected ? Op.PROTECTED_BRANCH : Op.BRANCH,
            node.type,
            (int) node.number,
            0,
            operands,
            0,
            null));
  }

  // Emits the moves of an edge in two stages, since one phi's old value may be another's new one.
  private void follow(Block.Edge edge) {
    Map<Node, Integer> staged = new LinkedHashMap<>();
    for (int at = 0; at < edge.values().size(); at++) {
      Node phi = edge.target().phis.get(at);
      Node value = edge.values().get(at).resolved();
      if (phi.live) {
        int source = phi.isProtected ? protectedRegister(value) : registerOf(value);
        staged.put(
            phi,
            value.kind == Node.Kind.PHI
                ? temporary(Op.MOVE, NOP, registers.get(source), source)
                : source);
      }
    }
    staged.forEach((phi, source) -> emit(Op.MOVE, phi, 0, source));
    jumps.put(code.size(), edge.target());
    code.add(new Instruction(Op.JUMP, NumberType.INT, NOP, 0, new int[0], 0, null));
  }

  private int protectedRegister(Node node) {
    return node.isProtected
        ? registerOf(node)
        : temporary(Op.KNOWN, NOP, new Register(node.type, false, true), registerOf(node));
  }

  private int factor(Node node) {
    return node.factor
        ? registerOf(node)
        : temporary(Op.TO_FACTOR, NOP, new Register(node.type, false, true), registerOf(node));
  }

  private int temporary(Op op, int opcode, Register register, int... inputs) {
    registers.add(register);
    code.add(new Instruction(op, register.type(), opcode, registers.size() - 1, inputs, 0, null));
    return registers.size() - 1;
  }

  private void emit(Op op, Node node, long number, int... inputs) {
    code.add(
        new Instruction(
            op,
            node.type,
            node.opcode,
            registerOf(node),
            inputs,
            number,
            op == Op.CAST ? node.scheme() : null));
  }

  private void aim(int at, int target) {
    Instruction jump = code.get(at);
    code.set(
        at, new Instruction(jump.op(), jump.type(), jump.opcode(), 0, jump.inputs(), target, null));
  }

  private int registerOf(Node node) {
    return assigned.computeIfAbsent(
        node,
        absent -> {
          registers.add(new Register(node.type, node.array, node.isProtected));
          return registers.size() - 1;
        });
  }
}
