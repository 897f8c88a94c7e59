package io.authcsher.dataflow.internal.owner;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.dataflow.internal.program.Envelopes;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.program.ProgramKeys;
import io.authcsher.dataflow.internal.program.Scheme;
import io.authcsher.dataflow.internal.program.Signature;
import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encrypts the arguments of one program for its owner, and verifies and decrypts its results. */
public final class Client {
  private static final UUID NONE = new UUID(0, 0);
  private static final int MAX_ATTEMPTS = 64;

  // A message has at most this many parts.
  private static final int MAX_CIPHERTEXTS = 60_000;

  private final Envelopes envelopes;
  private final Signature signature;
  private final ProgramKeys keys;

  /**
   * The signature comes from the conversion data, so a server cannot declare a parameter public.
   */
  public Client(Secret owner, ProgramFile program) {
    this.envelopes = new Envelopes(owner);
    this.signature =
        envelopes
            .openConversionData(program.conversionData())
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "The program was not compiled with this key. Use its key, or compile it"
                            + " again."))
            .signature();
    this.keys = new ProgramKeys(owner, signature.id());
  }

  public static void requireAttempts(int most) {
    if (most < 1 || most > MAX_ATTEMPTS) {
      throw new InvalidInputException("An input may have from 1 to 64 attempts.");
    }
  }

  public Signature signature() {
    return signature;
  }

  /** Takes a value for each stored parameter. */
  public Arguments store(List<Object> values) {
    UUID id = RandomIds.next();
    List<byte[]> ciphertexts = new ArrayList<>();
    List<long[]> lengths = encrypt(id, true, values, null, ciphertexts);
    // This ticket allows no run. It only authenticates the lengths, so that a store cannot change
    // them.
    byte[] envelope = envelopes.close(new Ticket(id, signature.id(), lengths, id, 0, null));
    return new Arguments(
        new Arguments.Header(id, signature.id(), id, lengths, envelope, 0), ciphertexts);
  }

  /** Takes a value for each other parameter. */
  public Arguments encrypt(
      List<Object> values, @Nullable Arguments shared, int attempts, Ticket.Position position) {
    Ticket stored =
        shared == null
            ? null
            : envelopes
                .openTicket(shared.header().ticket())
                .filter(ticket -> ticket.attempts() == 0 && ticket.program().equals(signature.id()))
                .orElse(null);
    if (signature.parameters().stream().anyMatch(Parameter::stored) && stored == null) {
      throw new InvalidInputException(
          "The program has stored parameters. Encrypt those first, and give them with each row.");
    }
    UUID id = RandomIds.next();
    List<byte[]> ciphertexts = new ArrayList<>();
    List<long[]> known = encrypt(id, false, values, stored, ciphertexts);
    Ticket ticket =
        new Ticket(
            id, signature.id(), known, stored == null ? NONE : stored.id(), attempts, position);
    return new Arguments(
        new Arguments.Header(
            id, signature.id(), ticket.stored(), known, envelopes.close(ticket), attempts),
        ciphertexts);
  }

  /**
   * Finds the batch from the inputs' tickets alone, since a server can edit all else in their file.
   */
  public Batch batchOf(List<byte[]> inputs) {
    return Batch.of(
        inputs.stream().map(input -> ticketOf(Arguments.read(input).header())).toList());
  }

  /**
   * Returns a number, or an array of the result's type. Throws unless the module followed that very
   * input to its end.
   */
  public Object open(UUID input, Outcome outcome) {
    int length = outcome.ciphertexts().size() - 1;
    NumberType type = signature.result().type();
    long[] values =
        IntStream.range(0, outcome.ciphertexts().size())
            .mapToLong(
                at ->
                    keys.decrypt(
                            Scheme.MULTIPLICATIVE,
                            type,
                            outcome.ciphertexts().get(at),
                            keys.result(input, outcome.attempt(), at, length))
                        .orElseThrow(Client::forged)
                        .longValue())
            .map(
                value ->
                    type == NumberType.DOUBLE
                        ? type.toBits(BigDecimal.valueOf(value, signature.scale()))
                        : value)
            .toArray();
    if (length < 0) {
      throw forged();
    }
    return signature.result().array()
        ? Runner.plain(type, Arrays.copyOf(values, length))
        : type.fromBits(values[0]);
  }

  private Ticket ticketOf(Arguments.Header input) {
    return envelopes
        .openTicket(input.ticket())
        .filter(ticket -> ticket.id().equals(input.id()) && ticket.program().equals(signature.id()))
        .orElseThrow(Batch::edited);
  }

  /** Returns what the server may know of each parameter. */
  private List<long[]> encrypt(
      UUID source,
      boolean ofStored,
      List<Object> values,
      @Nullable Ticket stored,
      List<byte[]> ciphertexts) {
    List<String> names =
        signature.parameters().stream()
            .filter(parameter -> parameter.stored() == ofStored)
            .map(Parameter::name)
            .toList();
    if (values.size() != names.size()) {
      throw new InvalidInputException(
          "There are %s arguments for the parameters %s. Give one for each."
              .formatted(values.size(), quoteAll(names)));
    }
    Iterator<Object> given = values.iterator();
    List<long[]> known = new ArrayList<>();
    for (Parameter parameter : signature.parameters()) {
      int at = known.size();
      Scheme scheme = parameter.scheme();
      if (parameter.stored() != ofStored) {
        known.add(stored == null ? new long[1] : stored.arguments().get(at));
      } else if (scheme == null) {
        known.add(
            numbersOf(parameter, given.next()).stream()
                .mapToLong(parameter.type()::toBits)
                .toArray());
      } else {
        List<Number> numbers = numbersOf(parameter, given.next());
        if (ciphertexts.size() + numbers.size() > MAX_CIPHERTEXTS) {
          throw new InvalidInputException(
              "An input has at most 60,000 protected values. Split it among rows.");
        }
        for (int index = 0; index < numbers.size(); index++) {
          ciphertexts.add(
              keys.encrypt(
                  scheme,
                  parameter.type(),
                  rounded(parameter, numbers.get(index)),
                  keys.input(scheme, source, at, index)));
        }
        known.add(new long[] {numbers.size()});
      }
    }
    return known;
  }

  private long rounded(Parameter parameter, Number value) {
    try {
      return parameter.type().round(NumberType.exact(value), signature.scale());
    } catch (ArithmeticException | NumberFormatException e) {
      throw new InvalidInputException(
          "The argument %s is NaN, infinite or too large for %s decimal places. Correct it, or compile with a smaller scale."
              .formatted(quote(parameter.name()), signature.scale()));
    }
  }

  private static List<Number> numbersOf(Parameter parameter, Object value) {
    Class<?> wanted =
        parameter.array()
            ? Runner.plain(parameter.type(), new long[0]).getClass()
            : parameter.type().fromBits(0).getClass();
    if (!wanted.isInstance(value)) {
      throw new InvalidInputException(
          "The argument %s must be a %s."
              .formatted(quote(parameter.name()), wanted.getSimpleName()));
    }
    return parameter.array()
        ? IntStream.range(0, Array.getLength(value))
            .mapToObj(index -> (Number) Array.get(value, index))
            .toList()
        : List.of((Number) value);
  }

  private static IntegrityException forged() {
    return new IntegrityException(
        "The result is not that of the approved program on this input. Do not use it; run the input"
            + " again elsewhere.");
  }
}
