package io.authcsher.dataflow.internal.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds straight-line code. It ends in a return, one edge, or a branch and the edges if taken and
 * if not.
 */
final class Block {
  /** Leads to a block, with the values that the target's phis take. */
  record Edge(Block target, List<Node> values) {}

  final List<Node> phis = new ArrayList<>();
  final List<Node> body = new ArrayList<>();
  final List<Edge> edges = new ArrayList<>();

  void link(Block target, List<Node> values) {
    edges.add(new Edge(target, values));
    IntStream.range(0, values.size()).forEach(at -> target.phis.get(at).inputs.add(values.get(at)));
  }
}
