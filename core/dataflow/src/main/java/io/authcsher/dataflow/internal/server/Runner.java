package io.authcsher.dataflow.internal.server;

import static java.util.Objects.requireNonNull;

import io.authcsher.dataflow.internal.program.Form;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.program.Signature;
import io.authcsher.dataflow.internal.trusted.Call;
import io.authcsher.dataflow.internal.trusted.Oracle;
import io.authcsher.dataflow.internal.trusted.Reply;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Threads;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Runs a compiled class on rows, a thread for each, so that their calls can travel together. */
public final class Runner {
  public static final int BATCH_ROWS = Oracle.MAX_CALLS;

  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(Threads.daemons("authcsher-dataflow"));
  private static final Map<NumberType, Class<?>> PRIMITIVES =
      Map.of(
          NumberType.INT, int.class, NumberType.LONG, long.class, NumberType.DOUBLE, double.class);

  private final ProgramFile program;
  private final Compiled code;
  private final @Nullable Arguments stored;
  private final Oracle module;

  public Runner(ProgramFile program, Compiled code, @Nullable Arguments stored, Oracle module) {
    this.program = program;
    this.code = code;
    this.stored = stored;
    this.module = module;
  }

  public List<Outcome> run(List<Arguments> rows) {
    List<Outcome> outcomes = new ArrayList<>();
    for (int first = 0; first < rows.size(); first += BATCH_ROWS) {
      List<Arguments> batch = rows.subList(first, Math.min(rows.size(), first + BATCH_ROWS));
      Batcher batcher =
          new Batcher(batch.size(), calls -> module.answer(program.conversionData(), calls));
      List<FutureTask<Outcome>> runs =
          batch.stream().map(row -> new FutureTask<>(() -> run(row, batcher))).toList();
      runs.subList(1, runs.size()).forEach(THREADS::execute);
      runs.get(0).run();
      runs.forEach(run -> outcomes.add(outcomeOf(run)));
    }
    return outcomes;
  }

  private Outcome run(Arguments row, Batcher batcher) {
    try {
      Signature signature = program.signature();
      Iterator<byte[]> encrypted = program.constants().iterator();
      List<Form<byte[]>> constants =
          signature.constants().stream()
              .map(constant -> formOf(constant, encrypted.next()))
              .toList();
      AtomicInteger attempt = new AtomicInteger();
      BiFunction<Integer, List<byte[]>, Reply> ask =
          (number, shown) -> {
            Reply reply;
            // A first call is refused if its attempt was used already, so the run then tries the
            // next attempt.
            do {
              reply = batcher.ask(new Call(row.header().ticket(), attempt.get(), number, shown));
            } while (number == 0
                && !reply.accepted()
                && attempt.incrementAndGet() < row.header().attempts());
            return reply;
          };
      List<byte[]> result = code.run(new Run(signature.scale(), argumentsOf(row), constants, ask));
      return new Outcome(attempt.get(), result);
    } catch (ArithmeticException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw new InvalidInputException(
          "The program failed on an input's public values (%s). Correct the program or the input."
              .formatted(e.getClass().getSimpleName()));
    } finally {
      batcher.leave();
    }
  }

  private List<Object> argumentsOf(Arguments row) {
    List<Parameter> parameters = program.signature().parameters();
    if (!row.header().program().equals(program.signature().id())
        || (parameters.stream().anyMatch(Parameter::stored)
            && (stored == null || !stored.header().id().equals(row.header().stored())))) {
      throw new InvalidInputException(
          "An input was encrypted for another program, or for other stored arguments. Give the ones"
              + " that belong together.");
    }
    Iterator<byte[]> own = row.ciphertexts().iterator();
    Iterator<byte[]> shared = stored == null ? own : stored.ciphertexts().iterator();
    List<Object> arguments = new ArrayList<>();
    for (Parameter parameter : parameters) {
      long[] given = row.header().values().get(arguments.size());
      Object values =
          parameter.scheme() == null
              ? plain(parameter.type(), given)
              : LongStream.range(0, given[0])
                  .mapToObj(index -> formOf(parameter, (parameter.stored() ? shared : own).next()))
                  .toArray(Form<?>[]::new);
      arguments.add(parameter.array() ? values : Array.get(values, 0));
    }
    return arguments;
  }

  public static Object plain(NumberType type, long[] bits) {
    Object values = Array.newInstance(requireNonNull(PRIMITIVES.get(type)), bits.length);
    IntStream.range(0, bits.length)
        .forEach(index -> Array.set(values, index, type.fromBits(bits[index])));
    return values;
  }

  private Form<byte[]> formOf(Parameter parameter, byte[] ciphertext) {
    return Form.fresh(
        parameter.type(),
        requireNonNull(parameter.scheme()),
        ciphertext,
        program.signature().scale());
  }

  private static Outcome outcomeOf(Future<Outcome> run) {
    try {
      return run.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AuthCsherException("The run was interrupted. Repeat it as another attempt.", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof AuthCsherException known
          ? known
          : new AuthCsherException("A run failed: " + e.getCause(), e);
    }
  }
}
