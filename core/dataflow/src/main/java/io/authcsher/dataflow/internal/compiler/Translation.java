package io.authcsher.dataflow.internal.compiler;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.lake.internal.text.Text;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/** Turns one call of one method into blocks of the graph. */
final class Translation implements Opcodes {
  private static final int MAX_CALL_DEPTH = 64;

  private final Graph graph;
  private final Function<String, Optional<ClassNode>> classes;
  private final ClassNode owner;
  private final MethodNode method;
  private final List<MethodNode> callers;
  private final Values values;
  private final Frame<BasicValue>[] shapes;
  private final Map<LabelNode, Block> targets = new HashMap<>();
  private final Block exit = new Block();
  private final Frame<Node> frame;

  Translation(
      Graph graph,
      Function<String, Optional<ClassNode>> classes,
      ClassNode owner,
      MethodNode method,
      List<MethodNode> callers) {
    this.graph = graph;
    this.classes = classes;
    this.owner = owner;
    this.method = method;
    this.callers = Stream.concat(callers.stream(), Stream.of(method)).toList();
    this.values = new Values(graph, this::inline);
    this.frame = new Frame<>(method.maxLocals, method.maxStack);
    this.values.place = placeOf(owner, method.instructions.getFirst());
    try {
      this.shapes = new Analyzer<>(new BasicInterpreter()).analyze(owner.name, method);
    } catch (AnalyzerException e) {
      throw Node.refusal(values.place, "invalid bytecode", "Compile the class again with javac.");
    }
  }

  /** Returns the file and line of that instruction, or of the next that has one. */
  static String placeOf(ClassNode owner, @Nullable AbstractInsnNode from) {
    String file = Text.printable(Objects.requireNonNullElse(owner.sourceFile, owner.name), 200);
    for (AbstractInsnNode step = from; step != null; step = step.getNext()) {
      if (step instanceof LineNumberNode line) {
        return file + ":" + line.line;
      }
    }
    return file;
  }

  /** Returns the method's result. That of a void method must not be used. */
  Node run(List<? extends Node> arguments) {
    if (!method.tryCatchBlocks.isEmpty()) {
      throw Node.refusal(
          placeOf(owner, method.tryCatchBlocks.get(0).start),
          "try or synchronized",
          "Check public values before the run.");
    }
    int slot = 0;
    for (Node argument : arguments) {
      frame.setLocal(slot, argument);
      slot += argument.getSize();
    }
    boolean open = true;
    for (AbstractInsnNode step : method.instructions) {
      if (shapes[method.instructions.indexOf(step)] == null) {
        continue;
      }
      if (step instanceof LineNumberNode) {
        values.place = placeOf(owner, step);
      } else if (step instanceof LabelNode label
          && (!open || isJumpedTo(label) || targets.containsKey(label))) {
        if (open) {
          link(label);
        }
        enter(label);
        open = true;
      } else if (step.getOpcode() >= 0) {
        open = execute(step);
      }
    }
    graph.enter(exit);
    return exit.phis.isEmpty() ? values.literal(0) : exit.phis.get(0);
  }

  /** Translates one instruction, and returns false if control cannot pass on to the next. */
  private boolean execute(AbstractInsnNode step) {
    int opcode = step.getOpcode();
    if (opcode >= IRETURN && opcode <= RETURN) {
      List<Node> result = opcode == RETURN ? List.of() : List.of(frame.pop());
      if (exit.phis.isEmpty()) {
        result.forEach(
            value ->
                exit.phis.add(
                    new Node(Node.Kind.PHI, value.type, value.array, values.place, List.of())));
      }
      graph.current().link(exit, result);
      return false;
    }
    if (opcode == GOTO) {
      link(((JumpInsnNode) step).label);
      return false;
    }
    if (step instanceof JumpInsnNode jump) {
      branch(jump);
    } else if (step instanceof TableSwitchInsnNode table) {
      return choose(
          IntStream.rangeClosed(table.min, table.max).boxed().toList(), table.labels, table.dflt);
    } else if (step instanceof LookupSwitchInsnNode lookup) {
      return choose(lookup.keys, lookup.labels, lookup.dflt);
    } else {
      try {
        frame.execute(step, values);
      } catch (AnalyzerException e) {
        throw values.unsupported(opcode);
      }
    }
    return true;
  }

  private void branch(JumpInsnNode jump) {
    int opcode = jump.getOpcode();
    if (opcode > IF_ICMPLE) {
      throw values.unsupported(opcode);
    }
    Node last = frame.pop();
    if (opcode >= IF_ICMPEQ) {
      branch(opcode - IF_ICMPEQ, LCMP, List.of(frame.pop(), last), jump.label);
    } else if (last.kind == Node.Kind.COMPARE) {
      branch(opcode - IFEQ, last.opcode, last.inputs, jump.label);
    } else {
      branch(opcode - IFEQ, LCMP, List.of(last, values.literal(0)), jump.label);
    }
  }

  private void branch(int condition, int comparison, List<Node> operands, LabelNode target) {
    values.add(Node.Kind.BRANCH, operands.get(0).type, comparison, operands).number = condition;
    link(target);
    Block next = new Block();
    graph.current().link(next, List.of());
    graph.enter(next);
  }

  private boolean choose(List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
    Node chosen = frame.pop();
    for (int at = 0; at < keys.size(); at++) {
      branch(0, LCMP, List.of(chosen, values.literal(keys.get(at))), labels.get(at));
    }
    link(otherwise);
    return false;
  }

  private Node inline(MethodInsnNode call, List<? extends Node> arguments) {
    String name = "the call of " + quote(call.name);
    ClassNode holder =
        classes
            .apply(call.owner)
            .orElseThrow(
                () ->
                    Node.refusal(
                        values.place,
                        name,
                        "Write it out with + - * and comparisons, in a class of your own."));
    MethodNode callee =
        holder.methods.stream()
            .filter(
                candidate ->
                    candidate.name.equals(call.name)
                        && candidate.desc.equals(call.desc)
                        && candidate.instructions.size() > 0)
            .findFirst()
            .orElseThrow(
                () ->
                    Node.refusal(
                        values.place, name, "Call a Java method by the class that declares it."));
    if (callers.contains(callee) || callers.size() > MAX_CALL_DEPTH) {
      throw Node.refusal(values.place, "recursion", "Use a loop.");
    }
    return new Translation(graph, classes, holder, callee, callers).run(arguments);
  }

  private boolean isJumpedTo(LabelNode label) {
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(step -> step instanceof JumpInsnNode jump && jump.label.equals(label));
  }

  private void link(LabelNode label) {
    graph
        .current()
        .link(
            blockAt(label),
            slotsAt(label).stream()
                .map(
                    slot ->
                        slot < frame.getLocals()
                            ? frame.getLocal(slot)
                            : frame.getStack(slot - frame.getLocals()))
                .toList());
  }

  private void enter(LabelNode label) {
    Block block = blockAt(label);
    graph.enter(block);
    frame.clearStack();
    Iterator<Node> phis = block.phis.iterator();
    for (int slot : slotsAt(label)) {
      if (slot < frame.getLocals()) {
        frame.setLocal(slot, phis.next());
      } else {
        frame.push(phis.next());
      }
    }
  }

  private Block blockAt(LabelNode label) {
    return targets.computeIfAbsent(
        label,
        absent -> {
          Block block = new Block();
          for (int slot : slotsAt(label)) {
            int sort = shapeOf(label, slot).getType().getSort();
            NumberType type =
                sort == Type.LONG
                    ? NumberType.LONG
                    : sort == Type.DOUBLE ? NumberType.DOUBLE : NumberType.INT;
            block.phis.add(
                new Node(
                    Node.Kind.PHI, type, sort == Type.OBJECT, placeOf(owner, label), List.of()));
          }
          return block;
        });
  }

  /** Returns the locals that hold something at the label, and then the slots of the stack. */
  private List<Integer> slotsAt(LabelNode label) {
    return IntStream.range(
            0, method.maxLocals + shapes[method.instructions.indexOf(label)].getStackSize())
        .filter(slot -> shapeOf(label, slot).getType() != null)
        .boxed()
        .toList();
  }

  private BasicValue shapeOf(LabelNode label, int slot) {
    Frame<BasicValue> shape = shapes[method.instructions.indexOf(label)];
    return slot < shape.getLocals()
        ? shape.getLocal(slot)
        : shape.getStack(slot - shape.getLocals());
  }
}
