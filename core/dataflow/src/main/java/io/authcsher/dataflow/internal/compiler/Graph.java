package io.authcsher.dataflow.internal.compiler;

import io.authcsher.lake.InvalidInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Holds a whole program in static single assignment form, with its helper methods inlined. */
final class Graph {
  private static final int MAX_NODES = 20_000;

  /** The blocks are in the order in which they are laid out. */
  final List<Block> blocks = new ArrayList<>();

  private int size;

  void enter(Block block) {
    blocks.add(block);
    count(block.phis.size() + 1);
  }

  Block current() {
    return blocks.get(blocks.size() - 1);
  }

  Node add(Node node) {
    current().body.add(node);
    count(1);
    return node;
  }

  List<Node> liveNodes() {
    return blocks.stream()
        .flatMap(block -> Stream.concat(block.phis.stream(), block.body.stream()))
        .filter(node -> node.live)
        .toList();
  }

  /**
   * Every block starts with a phi for every variable. This keeps only those that merge different
   * values and are used.
   */
  void prune() {
    List<Node> phis = blocks.stream().flatMap(block -> block.phis.stream()).toList();
    for (boolean changed = true; changed; ) {
      changed = false;
      for (Node phi : phis) {
        List<Node> sources =
            phi.inputs.stream()
                .map(Node::resolved)
                .filter(source -> !source.equals(phi))
                .distinct()
                .toList();
        if (phi.same == null && sources.size() == 1) {
          phi.same = sources.get(0);
          changed = true;
        }
      }
    }
    Deque<Node> reached = new ArrayDeque<>();
    blocks.forEach(
        block ->
            block.body.stream()
                .filter(node -> node.kind != Node.Kind.LITERAL && node.kind != Node.Kind.COMPARE)
                .forEach(reached::add));
    while (!reached.isEmpty()) {
      Node node = reached.remove();
      if (!node.live) {
        node.live = true;
        node.inputs.replaceAll(Node::resolved);
        node.inputs.forEach(input -> input.uses.add(node));
        reached.addAll(node.inputs);
      }
    }
  }

  private void count(int nodes) {
    size += nodes;
    if (size > MAX_NODES) {
      throw tooLarge();
    }
  }

  static InvalidInputException tooLarge() {
    return new InvalidInputException(
        "The program is too large once its helper methods are inlined. Use loops in place of"
            + " repeated code.");
  }
}
