package io.authcsher.dataflow.internal.compiler;

import io.authcsher.dataflow.internal.program.NumberType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** Decides which values are protected, and which scheme each starts in. */
final class Inference implements Opcodes {
  private static final Set<Integer> RING = Set.of(IADD, ISUB, IMUL, INEG);

  private final List<Node> nodes;

  /**
   * Each value maps to those that are computed from it. Two arrays that may be the same map to each
   * other.
   */
  private final Map<Node, List<Node>> flows = new HashMap<>();

  private final Map<Node, List<Node>> sources = new HashMap<>();

  private Inference(List<Node> nodes) {
    this.nodes = nodes;
    for (Node node : nodes) {
      switch (node.kind) {
        case PHI -> node.inputs.forEach(input -> connect(input, node, node.array));
        case ARITHMETIC, CAST -> node.inputs.forEach(input -> connect(input, node, false));
        case LOAD -> connect(node.inputs.get(0), node, false);
        case STORE -> connect(node.inputs.get(2), node.inputs.get(0), false);
        default -> {}
      }
    }
  }

  /** The annotated parameters must be marked protected already. */
  static void run(List<Node> nodes) {
    Inference inference = new Inference(nodes);
    inference.typeArrays();
    inference.spreadProtection();
    inference.protectLiterals();
    nodes.forEach(Inference::requireSupported);
    inference.chooseSchemes();
  }

  /** Returns the int member of the family of an arithmetic node's opcode. */
  static int familyOf(Node node) {
    return node.opcode < ISHL ? node.opcode & ~3 : node.opcode;
  }

  private void connect(Node from, Node to, boolean bothWays) {
    flows.computeIfAbsent(from, absent -> new ArrayList<>()).add(to);
    sources.computeIfAbsent(to, absent -> new ArrayList<>()).add(from);
    if (bothWays) {
      connect(to, from, false);
    }
  }

  private void typeArrays() {
    for (NumberType type : NumberType.values()) {
      reach(
              node -> node.array && node.kind != Node.Kind.PHI && node.type == type,
              node -> next(flows, node).filter(other -> other.array))
          .forEach(node -> node.type = type);
    }
  }

  private void spreadProtection() {
    Predicate<Node> returnedArray =
        node -> node.array && node.uses.stream().anyMatch(use -> use.kind == Node.Kind.RETURN);
    for (Node node : reach(returnedArray.or(node -> node.isProtected), node -> next(flows, node))) {
      if (node.kind == Node.Kind.PARAMETER && !node.isProtected) {
        throw Node.refusal(
            node.place,
            "a public array that is returned or gets protected values",
            "Mark it @Secret, or use a new array.");
      }
      node.isProtected = true;
    }
  }

  /**
   * A rate that a branch chooses between two literals depends on no secret, but must still be
   * protected. So this protects all that comes from literals alone, unless something public needs
   * it.
   */
  private void protectLiterals() {
    Set<Node> staying =
        reach(
            node ->
                !node.isProtected
                    && (!canBeProtected(node)
                        || node.uses.stream().anyMatch(use -> needsPublic(use, node))),
            node ->
                Stream.concat(next(flows, node), next(sources, node))
                    .filter(other -> !other.isProtected));
    nodes.stream()
        .filter(node -> canBeProtected(node) && !staying.contains(node))
        .forEach(node -> node.isProtected = true);
  }

  private static boolean canBeProtected(Node node) {
    return switch (node.kind) {
      case LITERAL, PHI, CAST, NEW_ARRAY, LOAD -> true;
      case ARITHMETIC -> RING.contains(familyOf(node));
      default -> false;
    };
  }

  private static boolean needsPublic(Node use, Node node) {
    return switch (use.kind) {
      case LOAD, STORE -> use.inputs.get(1).equals(node);
      case NEW_ARRAY -> true;
      case BRANCH -> use.inputs.stream().noneMatch(operand -> operand.isProtected);
      default -> false;
    };
  }

  private static void requireSupported(Node node) {
    if (node.kind == Node.Kind.ARITHMETIC && node.isProtected && !RING.contains(familyOf(node))) {
      throw node.opcode < INEG
          ? Node.refusal(
              node.place,
              "dividing with a secret",
              "Multiply by a reciprocal, or divide the opened result.")
          : Node.refusal(node.place, "a bit operation on a secret", "Use + - * and comparisons.");
    }
    if ((node.kind == Node.Kind.LOAD || node.kind == Node.Kind.STORE)
        && node.inputs.get(1).isProtected) {
      throw Node.refusal(
          node.place,
          "a secret index",
          "Loop over the array and compare, which reveals the index.");
    }
    if (node.kind == Node.Kind.NEW_ARRAY && node.inputs.get(0).isProtected) {
      throw Node.refusal(node.place, "a secret length", "Use a public one.");
    }
  }

  /**
   * Values that are multiplied start in the multiplicative scheme. All others start in the additive
   * one, which adds without the module.
   */
  private void chooseSchemes() {
    Predicate<Node> copies =
        node -> node.array || node.kind == Node.Kind.PHI || node.kind == Node.Kind.LOAD;
    reach(
            node ->
                node.uses.stream()
                    .anyMatch(
                        use ->
                            use.kind == Node.Kind.ARITHMETIC
                                && familyOf(use) == IMUL
                                && use.inputs.stream().allMatch(operand -> operand.isProtected)),
            node -> copies.test(node) ? next(sources, node) : Stream.empty())
        .forEach(node -> node.multiplied = true);
    Set<Node> mayNotBeFactors =
        reach(
            node ->
                !node.isProtected
                    || !node.multiplied
                    || node.kind == Node.Kind.ARITHMETIC
                    || node.kind == Node.Kind.NEW_ARRAY,
            node -> next(flows, node).filter(copies));
    nodes.forEach(node -> node.factor = !mayNotBeFactors.contains(node));
  }

  private static Stream<Node> next(Map<Node, List<Node>> edges, Node node) {
    return edges.getOrDefault(node, List.of()).stream();
  }

  private Set<Node> reach(Predicate<Node> start, Function<Node, Stream<Node>> step) {
    Set<Node> reached =
        nodes.stream().filter(start).collect(Collectors.toCollection(LinkedHashSet::new));
    Deque<Node> pending = new ArrayDeque<>(reached);
    while (!pending.isEmpty()) {
      step.apply(pending.remove()).filter(reached::add).forEach(pending::add);
    }
    return reached;
  }
}
