package io.authcsher.dataflow.internal.compiler;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.dataflow.internal.program.ConversionData;
import io.authcsher.dataflow.internal.program.Envelopes;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.program.ProgramKeys;
import io.authcsher.dataflow.internal.program.Scheme;
import io.authcsher.dataflow.internal.program.Signature;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Compiles one static method, and those that it calls, for one owner. */
public final class Compiler {
  private static final Map<Type, NumberType> TYPES =
      Map.of(
          Type.INT_TYPE,
          NumberType.INT,
          Type.LONG_TYPE,
          NumberType.LONG,
          Type.DOUBLE_TYPE,
          NumberType.DOUBLE);
  private static final int MAX_SCALE = 15;
  private static final double MAX_ROUNDING = 1e-4;

  /**
   * Holds the program, and the source lines at which its server learns something.
   *
   * @param branches where it learns the outcome of a comparison of protected values
   * @param publicOperands where a public value, perhaps a literal, is made that later meets a
   *     protected one
   */
  public record Result(ProgramFile program, List<String> branches, List<String> publicOperands) {}

  private final ClassLoader classFiles;
  private final String marker;
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
  private final Graph graph = new Graph();

  /** The marker is the annotation of protected parameters. */
  public Compiler(ClassLoader classFiles, Class<? extends Annotation> marker) {
    this.marker = Type.getDescriptor(marker);
    this.classFiles = classFiles;
  }

  public Result compile(Secret owner, String className, String methodName, int scale) {
    if (scale < 0 || scale > MAX_SCALE) {
      throw new InvalidInputException("The scale must be from 0 to 15 decimal places.");
    }
    ClassNode holder =
        load(className.replace('.', '/'))
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "There is no class %s. Check its name and the class path."
                            .formatted(quote(className))));
    MethodNode method = entryOf(holder, methodName);
    String place = Translation.placeOf(holder, method.instructions.getFirst());
    graph.enter(new Block());
    List<Node> parameters = new ArrayList<>();
    for (Type type : Type.getArgumentTypes(method.desc)) {
      Node parameter =
          graph.add(
              new Node(
                  Node.Kind.PARAMETER,
                  typeOf(type, place),
                  type.getSort() == Type.ARRAY,
                  place,
                  List.of()));
      parameter.number = parameters.size();
      parameter.isProtected = annotationOf(method, parameters.size()).isPresent();
      parameters.add(parameter);
    }
    if (parameters.stream().noneMatch(parameter -> parameter.isProtected)) {
      throw new InvalidInputException(
          "%s: the method has no secret. Mark its secret parameters with @io.authcsher.dataflow.Secret."
              .formatted(place));
    }
    Type returned = Type.getReturnType(method.desc);
    NumberType resultType =
        returned.equals(Type.BOOLEAN_TYPE) ? NumberType.INT : typeOf(returned, place);
    Node result = new Translation(graph, this::load, holder, method, List.of()).run(parameters);
    graph.add(new Node(Node.Kind.RETURN, resultType, false, place, List.of(result)));
    graph.prune();
    List<Node> nodes = graph.liveNodes();
    Inference.run(nodes);
    Lowering lowered = new Lowering(graph);

    Signature signature =
        new Signature(
            RandomIds.next(),
            scale,
            parameters.stream().map(parameter -> describe(method, parameter, parameters)).toList(),
            lowered.constants.stream()
                .map(constant -> new Parameter("", constant.type, false, constant.scheme(), true))
                .toList(),
            new Parameter(
                methodName,
                resultType,
                returned.getSort() == Type.ARRAY,
                Scheme.MULTIPLICATIVE,
                false));
    nodes.stream()
        .filter(node -> node.kind == Node.Kind.LITERAL && node.isProtected)
        .forEach(literal -> rounded(literal, scale));
    return new Result(
        new ProgramFile(
            signature,
            Emitter.classOf(lowered),
            new Envelopes(owner)
                .close(new ConversionData(signature, lowered.registers.size(), lowered.code)),
            encrypt(new ProgramKeys(owner, signature.id()), lowered.constants, scale)),
        placesOf(nodes, Lowering::revealsOutcome),
        placesOf(nodes, Compiler::meetsProtected));
  }

  private static List<byte[]> encrypt(ProgramKeys keys, List<Node> constants, int scale) {
    List<byte[]> ciphertexts = new ArrayList<>();
    for (Node constant : constants) {
      ciphertexts.add(
          keys.encrypt(
              constant.scheme(),
              constant.type,
              rounded(constant, scale),
              keys.constant(constant.scheme(), ciphertexts.size())));
    }
    return ciphertexts;
  }

  private static long rounded(Node literal, int scale) {
    Number value = literal.type.fromBits(literal.number);
    try {
      long rounded = literal.type.round(NumberType.exact(value), scale);
      double kept = literal.type.unit(scale).multiply(BigDecimal.valueOf(rounded)).doubleValue();
      if (Math.abs(kept - value.doubleValue()) <= MAX_ROUNDING * Math.abs(value.doubleValue())) {
        return rounded;
      }
      throw Node.refusal(
          literal.place,
          "a constant that loses its leading digits",
          "Compile with a larger scale.");
    } catch (ArithmeticException | NumberFormatException e) {
      throw Node.refusal(
          literal.place,
          "a constant that is too large, or not a number,",
          "Use a smaller one, or a smaller scale.");
    }
  }

  private static boolean meetsProtected(Node node) {
    return !node.isProtected
        && node.uses.stream()
            .anyMatch(
                use ->
                    switch (use.kind) {
                      case BRANCH -> Lowering.revealsOutcome(use);
                      case STORE -> use.inputs.get(0).isProtected && use.inputs.get(2).equals(node);
                      case ARITHMETIC, PHI -> use.isProtected;
                      default -> use.kind == Node.Kind.RETURN;
                    });
  }

  private static List<String> placesOf(List<Node> nodes, Predicate<Node> test) {
    return nodes.stream().filter(test).map(node -> node.place).distinct().toList();
  }

  private static MethodNode entryOf(ClassNode holder, String name) {
    List<MethodNode> named =
        holder.methods.stream().filter(method -> method.name.equals(name)).toList();
    if (named.size() != 1
        || (named.get(0).access & Opcodes.ACC_STATIC) == 0
        || named.get(0).instructions.size() == 0) {
      throw new InvalidInputException(
          "The class must have exactly one method named %s, and that must be static."
              .formatted(quote(name)));
    }
    return named.get(0);
  }

  private Parameter describe(MethodNode method, Node parameter, List<Node> all) {
    int at = (int) parameter.number;
    int slot = all.subList(0, at).stream().mapToInt(Node::getSize).sum();
    String name =
        method.parameters != null
            ? method.parameters.get(at).name
            : Stream.ofNullable(method.localVariables)
                .flatMap(List::stream)
                .filter(local -> local.index == slot)
                .map(local -> local.name)
                .findFirst()
                .orElse("arg" + at);
    boolean stored =
        annotationOf(method, at)
            .filter(found -> found.values != null && found.values.contains(true))
            .isPresent();
    return new Parameter(
        name,
        parameter.type,
        parameter.array,
        parameter.isProtected ? parameter.scheme() : null,
        stored);
  }

  private Optional<AnnotationNode> annotationOf(MethodNode method, int parameter) {
    return Stream.ofNullable(
            method.invisibleParameterAnnotations == null
                ? null
                : method.invisibleParameterAnnotations[parameter])
        .flatMap(List::stream)
        .filter(annotation -> annotation.desc.equals(marker))
        .findFirst();
  }

  private static NumberType typeOf(Type type, String place) {
    return Optional.ofNullable(
            TYPES.get(
                type.getSort() == Type.ARRAY && type.getDimensions() == 1
                    ? type.getElementType()
                    : type))
        .orElseThrow(
            () ->
                Node.refusal(
                    place,
                    "the type " + quote(type.getClassName()),
                    "Use int, long and double, and arrays of them with one dimension."));
  }

  private Optional<ClassNode> load(String name) {
    return name.startsWith("java/") ? Optional.empty() : classes.computeIfAbsent(name, this::parse);
  }

  private Optional<ClassNode> parse(String name) {
    try (InputStream bytes = classFiles.getResourceAsStream(name + ".class")) {
      if (bytes == null) {
        return Optional.empty();
      }
      ClassNode parsed = new ClassNode();
      new ClassReader(bytes).accept(parsed, ClassReader.SKIP_FRAMES);
      return Optional.of(parsed);
    } catch (IOException | RuntimeException e) {
      throw new InvalidInputException(
          "The file of class %s is damaged, or too new. Compile it with javac --release 17."
              .formatted(quote(name)));
    }
  }
}
