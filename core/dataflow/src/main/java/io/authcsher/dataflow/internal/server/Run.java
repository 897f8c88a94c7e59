package io.authcsher.dataflow.internal.server;

import io.authcsher.dataflow.internal.hase.Additive;
import io.authcsher.dataflow.internal.hase.Multiplicative;
import io.authcsher.dataflow.internal.program.ConversionData;
import io.authcsher.dataflow.internal.program.Form;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Scheme;
import io.authcsher.dataflow.internal.trusted.Reply;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A compiled class calls this for each step on protected values. It holds no key. */
public final class Run {
  private static final Form.Homomorphism<byte[]> CIPHERTEXTS =
      new Form.Homomorphism<>() {
        @Override
        public byte[] addMultiple(byte[] a, byte[] b, int multiple) {
          return Additive.addMultiple(a, b, multiple);
        }

        @Override
        public byte[] multiply(byte[] a, byte[] b) {
          return Multiplicative.multiply(a, b);
        }
      };

  private final int scale;
  private final List<Object> arguments;
  private final List<Form<byte[]>> constants;
  private final BiFunction<Integer, List<byte[]>, Reply> module;
  private int calls;
  private int jumps;
  private long elements;

  /** The module takes a call's number and its ciphertexts. */
  Run(
      int scale,
      List<Object> arguments,
      List<Form<byte[]>> constants,
      BiFunction<Integer, List<byte[]>, Reply> module) {
    this.scale = scale;
    this.arguments = arguments;
    this.constants = constants;
    this.module = module;
  }

  public Object parameter(int at) {
    return arguments.get(at);
  }

  public Form<byte[]> constant(int at) {
    return constants.get(at);
  }

  public Form<byte[]> known(Number value, NumberType type) {
    return Form.known(type, value);
  }

  /** Returns zero, which also stands in for a threshold that only the module knows. */
  public Form<byte[]> zero(NumberType type) {
    return Form.known(type, 0);
  }

  public Form<?>[] newArray(int length, NumberType type) {
    return IntStream.range(0, counted(length))
        .mapToObj(index -> zero(type))
        .toArray(Form<?>[]::new);
  }

  public int counted(int length) {
    elements += length;
    if (length < 0 || elements > ConversionData.MAX_ELEMENTS) {
      throw new InvalidInputException(
          "A run's arrays must have from 0 to a million elements in all. Give it less at a time.");
    }
    return length;
  }

  public void iterate() {
    if (++jumps > ConversionData.MAX_JUMPS) {
      throw new InvalidInputException(
          "A run's loops went past ten million iterations. Check their bounds.");
    }
  }

  public Form<byte[]> add(Form<byte[]> a, Form<byte[]> b) {
    return light(a.plus(b, CIPHERTEXTS));
  }

  public Form<byte[]> subtract(Form<byte[]> a, Form<byte[]> b) {
    return add(a, b.times(-1));
  }

  public Form<byte[]> negate(Form<byte[]> a) {
    return scale(a, -1);
  }

  public Form<byte[]> scale(Form<byte[]> a, Number scalar) {
    return light(a.times(scalar));
  }

  public Form<byte[]> multiply(Form<byte[]> a, Form<byte[]> b) {
    return light(a.times(b, CIPHERTEXTS));
  }

  public Form<byte[]> toFactor(Form<byte[]> a) {
    if (a.factor == null) {
      a.factor = cast(a, a.type, Scheme.MULTIPLICATIVE);
    }
    return a.factor;
  }

  public Form<byte[]> cast(Form<byte[]> a, NumberType to, Scheme scheme) {
    return Form.fresh(to, scheme, ask(List.of(a)).ciphertexts().get(0), scale);
  }

  /**
   * Asks the module to compare two values. The module knows from the program which comparison is
   * due.
   */
  public boolean compare(Form<byte[]> a, Form<byte[]> b) {
    return ask(List.of(a, b)).outcome();
  }

  @SuppressWarnings("unchecked") // A run holds no other forms.
  public List<byte[]> finish(Object result) {
    if (result instanceof Form<?>[] array && array.length > ConversionData.MAX_RESULTS) {
      throw new InvalidInputException(
          "A result has at most 4096 elements. Return less from each row.");
    }
    return ask(result instanceof Form<?>[] all
            ? List.of((Form<byte[]>[]) all)
            : List.of((Form<byte[]>) result))
        .ciphertexts();
  }

  private Form<byte[]> light(Form<byte[]> form) {
    return form.isHeavy() ? cast(form, form.type, Scheme.ADDITIVE) : form;
  }

  private Reply ask(List<Form<byte[]>> operands) {
    List<byte[]> shown = new ArrayList<>();
    for (Form<byte[]> operand : operands) {
      for (Form.Term<byte[]> term : operand.terms) {
        if (term.atom().opened == null) {
          term.atom().opened = BigInteger.ZERO;
          shown.add(term.atom().content);
        }
      }
    }
    Reply reply = module.apply(calls++, shown);
    if (!reply.accepted()) {
      throw new IntegrityException(
          "The trusted module stopped the run. It does so if the program, an input or the key is"
              + " not the approved one, if the input was run before, or if a double overflows."
              + " Check those, and encrypt the input again.");
    }
    return reply;
  }
}
