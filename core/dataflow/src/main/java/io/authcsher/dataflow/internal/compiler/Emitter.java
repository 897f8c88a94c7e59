package io.authcsher.dataflow.internal.compiler;

import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.program.Form;
import io.authcsher.dataflow.internal.program.Instruction;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.server.Compiled;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.dataflow.internal.server.Run;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the server's class: public steps as the JVM's own, and protected ones as calls of {@link
 * Run}.
 */
final class Emitter implements Opcodes {
  private static final Map<NumberType, Class<?>> BOXES =
      Map.of(
          NumberType.INT,
          Integer.class,
          NumberType.LONG,
          Long.class,
          NumberType.DOUBLE,
          Double.class);
  private static final Map<NumberType, Type> PRIMITIVES =
      Map.of(
          NumberType.INT,
          Type.INT_TYPE,
          NumberType.LONG,
          Type.LONG_TYPE,
          NumberType.DOUBLE,
          Type.DOUBLE_TYPE);
  private static final Map<NumberType, Integer> ELEMENTS =
      Map.of(NumberType.INT, T_INT, NumberType.LONG, T_LONG, NumberType.DOUBLE, T_DOUBLE);
  private static final int RUN = 1;

  private final Lowering program;
  private final MethodVisitor out;
  private final Map<Long, Label> labels = new HashMap<>();

  private Emitter(Lowering program, MethodVisitor out) {
    this.program = program;
    this.out = out;
  }

  static byte[] classOf(Lowering program) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    String parent = Type.getInternalName(Object.class);
    writer.visit(
        V17,
        ACC_PUBLIC | ACC_FINAL,
        ProgramFile.CLASS_NAME.replace('.', '/'),
        null,
        parent,
        new String[] {Type.getInternalName(Compiled.class)});
    MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    constructor.visitVarInsn(ALOAD, 0);
    constructor.visitMethodInsn(INVOKESPECIAL, parent, "<init>", "()V", false);
    constructor.visitInsn(RETURN);
    constructor.visitMaxs(0, 0);
    new Emitter(
            program,
            writer.visitMethod(
                ACC_PUBLIC,
                "run",
                Type.getMethodDescriptor(Type.getType(List.class), Type.getType(Run.class)),
                null,
                null))
        .emitAll();
    try {
      return writer.toByteArray();
    } catch (MethodTooLargeException e) {
      throw Graph.tooLarge();
    }
  }

  private void emitAll() {
    program.code.stream()
        .filter(
            step ->
                Set.of(Instruction.Op.JUMP, Instruction.Op.BRANCH, Instruction.Op.PROTECTED_BRANCH)
                    .contains(step.op()))
        .forEach(step -> labels.put(step.number(), new Label()));
    for (int at = 0; at < program.code.size(); at++) {
      Optional.ofNullable(labels.get((long) at)).ifPresent(out::visitLabel);
      Instruction step = program.code.get(at);
      if (!control(step, at)) {
        push(step);
        out.visitVarInsn(typeOf(step.target()).getOpcode(ISTORE), slotOf(step.target()));
      }
    }
    out.visitMaxs(0, 0);
  }

  /** Emits a step that has no result. Returns false for any other step. */
  private boolean control(Instruction step, int at) {
    switch (step.op()) {
      case STORE -> {
        load(step.inputs());
        out.visitInsn(typeOf(step.inputs()[2]).getOpcode(IASTORE));
      }
      case JUMP -> {
        if (step.number() <= at) {
          call("iterate", step, () -> {});
        }
        out.visitJumpInsn(GOTO, labels.get(step.number()));
      }
      case BRANCH -> {
        load(step.inputs());
        out.visitJumpInsn(IFEQ + step.opcode(), labels.get(step.number()));
      }
      case PROTECTED_BRANCH -> {
        call("compare", step, () -> {});
        out.visitJumpInsn(IFNE, labels.get(step.number()));
      }
      case RETURN -> {
        call("finish", step, () -> {});
        out.visitInsn(ARETURN);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void push(Instruction step) {
    switch (step.op()) {
      case PARAMETER -> parameter(step);
      case LITERAL -> out.visitLdcInsn(step.type().fromBits(step.number()));
      case MOVE -> load(step.inputs());
      case PUBLIC -> publicStep(step);
      case NEW_ARRAY -> {
        call("counted", step, () -> {});
        out.visitIntInsn(NEWARRAY, requireNonNull(ELEMENTS.get(step.type())));
      }
      case NEW_PROTECTED_ARRAY -> call("newArray", step, () -> constant(step.type()));
      case LOAD -> {
        load(step.inputs());
        out.visitInsn(typeOf(step.target()).getOpcode(IALOAD));
      }
      case LENGTH -> {
        load(step.inputs());
        out.visitInsn(ARRAYLENGTH);
      }
      case CONSTANT -> call("constant", step, () -> out.visitLdcInsn((int) step.number()));
      case THRESHOLD -> call("zero", step, () -> constant(step.type()));
      case KNOWN ->
          call(
              "known",
              step,
              () -> {
                box(step.type());
                constant(step.type());
              });
      case SCALE -> call("scale", step, () -> box(step.type()));
      case TO_FACTOR -> call("toFactor", step, () -> {});
      case CAST ->
          call(
              "cast",
              step,
              () -> Stream.of(step.type(), requireNonNull(step.scheme())).forEach(this::constant));
      default -> call(step.op().name().toLowerCase(Locale.ROOT), step, () -> {});
    }
  }

  // The JVM has no instruction that compares two ints to a sign.
  private void publicStep(Instruction step) {
    for (int input : step.inputs()) {
      load(input);
      if (step.opcode() == LCMP && typeOf(input).equals(Type.INT_TYPE)) {
        out.visitInsn(I2L);
      }
    }
    out.visitInsn(step.opcode());
  }

  private void parameter(Instruction step) {
    call("parameter", step, () -> out.visitLdcInsn((int) step.number()));
    Type type = typeOf(step.target());
    boolean primitive = type.getSort() < Type.ARRAY;
    String number = Type.getInternalName(Number.class);
    out.visitTypeInsn(CHECKCAST, primitive ? number : type.getInternalName());
    if (primitive) {
      out.visitMethodInsn(
          INVOKEVIRTUAL,
          number,
          type.getClassName() + "Value",
          Type.getMethodDescriptor(type),
          false);
    }
  }

  /**
   * Emits a call of a method of {@link Run} on the step's inputs, and on whatever the last argument
   * pushes.
   */
  private void call(String name, Instruction step, Runnable more) {
    Method method =
        Arrays.stream(Run.class.getMethods())
            .filter(candidate -> candidate.getName().equals(name))
            .findFirst()
            .orElseThrow();
    out.visitVarInsn(ALOAD, RUN);
    load(step.inputs());
    more.run();
    out.visitMethodInsn(
        INVOKEVIRTUAL,
        Type.getInternalName(Run.class),
        name,
        Type.getMethodDescriptor(method),
        false);
  }

  private void box(NumberType type) {
    Type box = Type.getType(BOXES.get(type));
    out.visitMethodInsn(
        INVOKESTATIC,
        box.getInternalName(),
        "valueOf",
        Type.getMethodDescriptor(box, PRIMITIVES.get(type)),
        false);
  }

  private void constant(Enum<?> value) {
    Type type = Type.getType(value.getDeclaringClass());
    out.visitFieldInsn(GETSTATIC, type.getInternalName(), value.name(), type.getDescriptor());
  }

  private void load(int... registers) {
    Arrays.stream(registers)
        .forEach(register -> out.visitVarInsn(typeOf(register).getOpcode(ILOAD), slotOf(register)));
  }

  private Type typeOf(int register) {
    Lowering.Register held = program.registers.get(register);
    Type element =
        held.isProtected() ? Type.getType(Form.class) : requireNonNull(PRIMITIVES.get(held.type()));
    return held.array() ? Type.getType("[" + element.getDescriptor()) : element;
  }

  private static int slotOf(int register) {
    return RUN + 1 + 2 * register;
  }
}
