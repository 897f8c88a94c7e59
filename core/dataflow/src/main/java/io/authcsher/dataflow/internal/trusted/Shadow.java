package io.authcsher.dataflow.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.hase.Additive;
import io.authcsher.dataflow.internal.hase.Multiplicative;
import io.authcsher.dataflow.internal.program.ConversionData;
import io.authcsher.dataflow.internal.program.Form;
import io.authcsher.dataflow.internal.program.Instruction;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.program.ProgramKeys;
import io.authcsher.dataflow.internal.program.Scheme;
import io.authcsher.dataflow.internal.program.Ticket;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one run inside the module, with public values as they are and protected ones as labels.
 * It branches on its own comparisons, so the server can choose no site, arm or iteration.
 */
final class Shadow {
  private static final Form.Homomorphism<BigInteger> LABELS =
      new Form.Homomorphism<>() {
        @Override
        public BigInteger addMultiple(BigInteger a, BigInteger b, int multiple) {
          return Additive.addMultiple(a, b, multiple);
        }

        @Override
        public BigInteger multiply(BigInteger a, BigInteger b) {
          return Multiplicative.multiply(a, b);
        }
      };

  /** Says which operands the next call must show, and how to answer from their values. */
  private record Awaited(List<Form<BigInteger>> operands, Function<long[], Reply> answer) {}

  private final ConversionData program;
  private final ProgramKeys keys;
  private final Ticket ticket;
  private final int attempt;
  private final int scale;
  private final Object[] registers;
  private final Map<Long, Form<BigInteger>> constants = new HashMap<>();
  private int position;
  private int calls;
  private int jumps;
  private long elements;
  private boolean finished;

  Shadow(ConversionData program, ProgramKeys keys, Ticket ticket, int attempt) {
    this.program = program;
    this.keys = keys;
    this.ticket = ticket;
    this.attempt = attempt;
    this.scale = program.signature().scale();
    this.registers = new Object[program.registers()];
  }

  int calls() {
    return calls;
  }

  boolean isFinished() {
    return finished;
  }

  /** Throws at the first bad label, and the run must then be dropped. */
  Reply answer(List<byte[]> shown) {
    Awaited awaited = null;
    while (awaited == null) {
      awaited = step(program.code().get(position++));
    }
    Iterator<byte[]> ciphertexts = shown.iterator();
    List<BigDecimal> values =
        awaited.operands().stream().map(form -> open(form, ciphertexts)).toList();
    if (ciphertexts.hasNext()) {
      throw new IllegalArgumentException("more ciphertexts than operands");
    }
    NumberType type =
        awaited.operands().isEmpty() ? NumberType.INT : awaited.operands().get(0).type;
    Reply reply =
        awaited
            .answer()
            .apply(values.stream().mapToLong(value -> type.round(value, scale)).toArray());
    calls++;
    return reply;
  }

  private BigDecimal open(Form<BigInteger> form, Iterator<byte[]> ciphertexts) {
    BigDecimal value = form.offset;
    for (Form.Term<BigInteger> term : form.terms) {
      Form.Atom<BigInteger> atom = term.atom();
      if (atom.opened == null) {
        atom.opened =
            keys.decrypt(atom.scheme, form.type, ciphertexts.next(), atom.content).orElseThrow();
      }
      value = value.add(term.coefficient().multiply(new BigDecimal(atom.opened)));
    }
    return value;
  }

  private @Nullable Awaited step(Instruction step) {
    return switch (step.op()) {
      case PARAMETER -> set(step, parameter((int) step.number()));
      case LITERAL -> set(step, step.type().fromBits(step.number()));
      case MOVE -> set(step, input(step, 0));
      case PUBLIC ->
          set(
              step,
              PublicArithmetic.apply(
                  step.opcode(),
                  step.type(),
                  number(step, 0),
                  number(step, step.inputs().length - 1)));
      case NEW_ARRAY ->
          set(step, filled(number(step, 0).intValue(), index -> step.type().fromBits(0)));
      case NEW_PROTECTED_ARRAY ->
          set(step, filled(number(step, 0).intValue(), index -> Form.known(step.type(), 0)));
      case LOAD -> set(step, array(step)[number(step, 1).intValue()]);
      case STORE -> {
        array(step)[number(step, 1).intValue()] = input(step, 2);
        yield null;
      }
      case LENGTH -> set(step, array(step).length);
      case JUMP -> jumpIf(true, step);
      case BRANCH -> jumpIf(Instruction.holds(step.opcode(), number(step, 0).intValue()), step);
      case PROTECTED_BRANCH ->
          new Awaited(List.of(form(step, 0), form(step, 1)), values -> compare(step, values));
      case CONSTANT -> set(step, constants.computeIfAbsent(step.number(), this::constant));
      case THRESHOLD -> set(step, Form.known(step.type(), step.type().fromBits(step.number())));
      case KNOWN -> set(step, Form.known(step.type(), number(step, 0)));
      case ADD -> setLight(step, form(step, 0).plus(form(step, 1), LABELS));
      case SUBTRACT -> setLight(step, form(step, 0).plus(form(step, 1).times(-1), LABELS));
      case NEGATE -> setLight(step, form(step, 0).times(-1));
      case SCALE -> setLight(step, form(step, 0).times(number(step, 1)));
      case MULTIPLY -> setLight(step, form(step, 0).times(form(step, 1), LABELS));
      case TO_FACTOR -> toFactor(step, form(step, 0));
      case CAST ->
          convert(
              form(step, 0),
              step.type(),
              requireNonNull(step.scheme()),
              result -> set(step, result));
      case RETURN -> finish(input(step, 0));
    };
  }

  private Reply compare(Instruction step, long[] values) {
    boolean outcome = Instruction.holds(step.opcode(), Long.compare(values[0], values[1]));
    jumpIf(outcome, step);
    return new Reply(true, outcome, List.of());
  }

  private @Nullable Awaited setLight(Instruction step, Form<BigInteger> form) {
    return form.isHeavy()
        ? convert(form, form.type, Scheme.ADDITIVE, result -> set(step, result))
        : set(step, form);
  }

  private @Nullable Awaited toFactor(Instruction step, Form<BigInteger> form) {
    if (form.factor != null) {
      return set(step, form.factor);
    }
    return convert(
        form,
        form.type,
        Scheme.MULTIPLICATIVE,
        result -> {
          form.factor = result;
          set(step, result);
        });
  }

  private Awaited convert(
      Form<BigInteger> form,
      NumberType to,
      Scheme scheme,
      java.util.function.Consumer<Form<BigInteger>> keep) {
    return new Awaited(
        List.of(form),
        values -> {
          BigInteger label = keys.converted(scheme, ticket.id(), attempt, calls);
          keep.accept(Form.fresh(to, scheme, label, scale));
          return new Reply(
              true,
              false,
              List.of(keys.encrypt(scheme, to, form.type.cast(values[0], to, scale), label)));
        });
  }

  /** Only a run that reached its end gets ciphertexts under the result's labels. */
  private Awaited finish(Object result) {
    return new Awaited(
        Arrays.stream(result instanceof Object[] all ? all : new Object[] {result})
            .map(Shadow::asForm)
            .toList(),
        values -> {
          finished = true;
          List<byte[]> ciphertexts = new ArrayList<>();
          for (int at = 0; at < values.length; at++) {
            BigInteger label = keys.result(ticket.id(), attempt, at, values.length);
            ciphertexts.add(
                keys.encrypt(Scheme.MULTIPLICATIVE, NumberType.LONG, values[at], label));
          }
          // The extra ciphertext authenticates even an empty array.
          ciphertexts.add(keys.endOfResult(ticket.id(), attempt, values.length));
          return new Reply(true, false, ciphertexts);
        });
  }

  private Object parameter(int at) {
    Parameter parameter = program.signature().parameters().get(at);
    long[] given = ticket.arguments().get(at);
    Scheme scheme = parameter.scheme();
    UUID source = parameter.stored() ? ticket.stored() : ticket.id();
    Object[] values =
        scheme == null
            ? Arrays.stream(given).mapToObj(parameter.type()::fromBits).toArray()
            : IntStream.range(0, (int) given[0])
                .mapToObj(
                    index ->
                        Form.fresh(
                            parameter.type(), scheme, keys.input(scheme, source, at, index), scale))
                .toArray();
    return parameter.array() ? values : values[0];
  }

  private Form<BigInteger> constant(long at) {
    Parameter constant = program.signature().constants().get((int) at);
    Scheme scheme = requireNonNull(constant.scheme());
    return Form.fresh(constant.type(), scheme, keys.constant(scheme, (int) at), scale);
  }

  private Object[] filled(int length, IntFunction<Object> element) {
    elements += length;
    if (length < 0 || elements > ConversionData.MAX_ELEMENTS) {
      throw new IllegalArgumentException("too many elements");
    }
    return IntStream.range(0, length).mapToObj(element).toArray();
  }

  private @Nullable Awaited jumpIf(boolean taken, Instruction step) {
    if (taken && step.number() < position && ++jumps > ConversionData.MAX_JUMPS) {
      throw new IllegalArgumentException("too many iterations");
    }
    position = taken ? (int) step.number() : position;
    return null;
  }

  private @Nullable Awaited set(Instruction step, Object value) {
    registers[step.target()] = value;
    return null;
  }

  private Object input(Instruction step, int at) {
    return registers[step.inputs()[at]];
  }

  private Number number(Instruction step, int at) {
    return (Number) input(step, at);
  }

  private Object[] array(Instruction step) {
    return (Object[]) input(step, 0);
  }

  private Form<BigInteger> form(Instruction step, int at) {
    return asForm(input(step, at));
  }

  @SuppressWarnings("unchecked") // A shadow holds no other forms.
  private static Form<BigInteger> asForm(Object value) {
    return (Form<BigInteger>) value;
  }
}
