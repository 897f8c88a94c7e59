package io.authcsher.dataflow.internal.compiler;

import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Scheme;
import io.authcsher.lake.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.analysis.Value;

/**
 * Represents a value in static single assignment form, or a statement. An array's flags describe
 * its elements.
 */
final class Node implements Value {
  enum Kind {
    PARAMETER,
    LITERAL,
    PHI,
    ARITHMETIC,
    CAST,
    COMPARE,
    NEW_ARRAY,
    LOAD,
    STORE,
    LENGTH,
    BRANCH,
    RETURN
  }

  final Kind kind;
  final boolean array;
  final String place;
  final List<Node> inputs;
  final List<Node> uses = new ArrayList<>();
  NumberType type;
  int opcode;

  /** This holds a literal's bits, a parameter's position, or a branch's condition. */
  long number;

  /** A phi with only one source stands for this node. */
  @Nullable Node same;

  boolean live;
  boolean isProtected;

  /** This is true if some use multiplies the value by a protected one. */
  boolean multiplied;

  /** This is true if the value is always one fresh multiplicative ciphertext. */
  boolean factor;

  Node(Kind kind, NumberType type, boolean array, String place, List<? extends Node> inputs) {
    this.kind = kind;
    this.type = type;
    this.array = array;
    this.place = place;
    this.inputs = new ArrayList<>(inputs);
  }

  Node resolved() {
    Node node = this;
    while (node.same != null) {
      node = node.same;
    }
    return node;
  }

  Scheme scheme() {
    return multiplied ? Scheme.MULTIPLICATIVE : Scheme.ADDITIVE;
  }

  @Override
  public int getSize() {
    return array || type == NumberType.INT ? 1 : 2;
  }

  static InvalidInputException refusal(String place, String what, String remedy) {
    return new InvalidInputException(
        "%s: %s cannot run on encrypted data. %s".formatted(place, what, remedy));
  }
}
