package io.authcsher.dataflow.internal.trusted;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.authcsher.dataflow.internal.program.ConversionData;
import io.authcsher.dataflow.internal.program.Envelopes;
import io.authcsher.dataflow.internal.program.ProgramKeys;
import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Cache;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Answers calls as the trusted module. It holds the owner's key, and knows a program only by its
 * conversion data.
 */
public final class Checker implements Oracle {
  private static final int MAX_RUNS = 4096;
  private static final int MAX_PROGRAMS = 16;
  private static final int MAX_KEPT_CIPHERTEXTS = 32;
  private static final Duration IDLE = Duration.ofMinutes(5);

  private static final class Active {
    final Shadow shadow;
    volatile Instant used;
    Reply last = Reply.REFUSED;

    Active(Shadow shadow, Instant used) {
      this.shadow = shadow;
      this.used = used;
    }
  }

  private final Envelopes envelopes;
  private final Ledger ledger;
  private final InstantSource clock;
  private final Cache<UUID, ProgramKeys> keys;

  /** Every call brings its program, so the authentic ones are kept under their hashes. */
  private final Map<String, ConversionData> programs =
      Caffeine.newBuilder()
          .maximumSize(MAX_PROGRAMS)
          .executor(Runnable::run)
          .<String, ConversionData>build()
          .asMap();

  private final Map<String, Active> runs = new ConcurrentHashMap<>();

  /** The final replies of the latest runs are kept, in case one was lost on its way. */
  private final Map<String, Reply> lastReplies =
      Collections.synchronizedMap(
          new LinkedHashMap<>() {
            @Override
            protected boolean removeEldestEntry(Map.Entry<String, Reply> eldest) {
              return size() > MAX_RUNS;
            }
          });

  public Checker(Secret owner, Ledger ledger) {
    this(owner, ledger, InstantSource.system());
  }

  public Checker(Secret owner, Ledger ledger, InstantSource clock) {
    this.envelopes = new Envelopes(owner);
    this.ledger = ledger;
    this.clock = clock;
    this.keys = new Cache<>(Duration.ofHours(1), program -> new ProgramKeys(owner, program));
  }

  @Override
  public List<Reply> answer(byte[] conversionData, List<Call> calls) {
    Instant stale = clock.instant().minus(IDLE);
    runs.values().removeIf(run -> run.used.isBefore(stale));
    if (runs.size() >= MAX_RUNS && calls.stream().anyMatch(call -> call.number() == 0)) {
      throw new AuthCsherException(
          "The trusted module has 4096 runs under way. Run fewer rows at a time.");
    }
    Optional<ConversionData> program =
        Optional.ofNullable(
            programs.computeIfAbsent(
                Sha256.hex(conversionData),
                hash -> open(conversionData, envelopes::openConversionData).orElse(null)));
    return calls.parallelStream()
        .map(
            call ->
                program
                    .flatMap(
                        data ->
                            open(call.ticket(), envelopes::openTicket)
                                .filter(ticket -> ticket.program().equals(data.signature().id()))
                                .map(ticket -> answer(data, ticket, call)))
                    .orElse(Reply.REFUSED))
        .toList();
  }

  private Reply answer(ConversionData program, Ticket ticket, Call call) {
    String nonce = ticket.id() + "." + call.attempt();
    Active run = runs.get(nonce);
    if (run == null && call.number() == 0 && mayStart(ticket, call.attempt(), nonce)) {
      run =
          new Active(
              new Shadow(program, keys.get(ticket.program()), ticket, call.attempt()),
              clock.instant());
      runs.put(nonce, run);
    }
    return run == null
        ? lastReplies.getOrDefault(nonce + "." + call.number(), Reply.REFUSED)
        : advance(run, ticket, nonce, call);
  }

  private boolean mayStart(Ticket ticket, int attempt, String nonce) {
    return attempt >= 0
        && attempt < ticket.attempts()
        && !ledger.contains(abused(ticket))
        && ledger.add(nonce);
  }

  private Reply advance(Active run, Ticket ticket, String nonce, Call call) {
    synchronized (run) {
      // A call whose reply was lost gets the same one, whatever it shows this time.
      if (call.number() == run.shadow.calls() - 1) {
        return run.last;
      }
      if (call.number() != run.shadow.calls() || !run.equals(runs.get(nonce))) {
        return Reply.REFUSED; // Nothing was decrypted, so nothing was learnt.
      }
      run.used = clock.instant();
      run.last = Reply.REFUSED;
      try {
        run.last = run.shadow.answer(call.shown());
      } catch (RuntimeException anyFailure) {
        // Neither the server nor a log may learn which failure it was.
      } finally {
        // This runs after an Error too, since a run that stopped in the middle of a step would skip
        // that step.
        if (!run.last.accepted()) {
          runs.keySet().removeIf(other -> other.startsWith(ticket.id() + "."));
          ledger.add(abused(ticket));
        }
      }
      if (run.shadow.isFinished()) {
        if (run.last.ciphertexts().size() <= MAX_KEPT_CIPHERTEXTS) {
          lastReplies.put(nonce + "." + call.number(), run.last);
        }
        runs.remove(nonce);
      }
      return run.last;
    }
  }

  private <T> Optional<T> open(byte[] envelope, Function<byte[], Optional<T>> opener) {
    try {
      return opener.apply(envelope);
    } catch (IntegrityException damaged) {
      return Optional.empty();
    }
  }

  private static String abused(Ticket ticket) {
    return ticket.id() + ".stopped";
  }
}
