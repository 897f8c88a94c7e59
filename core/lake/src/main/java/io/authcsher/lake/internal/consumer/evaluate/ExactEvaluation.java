package io.authcsher.lake.internal.consumer.evaluate;

import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.IntegerSum;
import io.authcsher.he.PublicKey;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.consumer.retrieve.WirePair;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates under BGV, once for each prime. A row's pairs are used as they arrive and are not kept,
 * so memory does not grow with the number of digits.
 */
public final class ExactEvaluation implements Evaluation {
  private record Weighted(Factor factor, DigitId digit, IntegerScheme prime) {}

  private final NoiseModel model;
  private final Supplier<SwitchKey> relinearization;
  private final Columns columns;
  private final List<Measure> measures;
  private final List<Schedule> schedules;
  private final List<PrimePlan> primes = new ArrayList<>();
  private final Map<DigitId, Integer> digits;
  private final Map<DigitBits, Integer> bits;
  private final Set<DigitId> compared = new HashSet<>();
  private final Map<Factor, List<DigitId>> digitsOfFactor = new HashMap<>();
  private final Map<Weighted, DigitWeights> digitWeights = new HashMap<>();
  private final Set<PrimeSums> open = new HashSet<>();
  private @Nullable Pass weighted;

  /** Every measure must have a protected factor. Terms without one are left out. */
  public ExactEvaluation(
      Target target,
      PublicKey key,
      Supplier<SwitchKey> relinearization,
      Engine engine,
      Columns columns,
      List<Measure> measures) {
    this.model = new NoiseModel(key.context().ringSize(), target.primes());
    this.relinearization = relinearization;
    this.columns = columns;
    this.measures = measures;
    this.schedules =
        measures.stream().map(measure -> Schedule.of(measure, columns, model)).toList();
    this.digits = Chunks.digitsOf(measures, columns);
    this.bits = Chunks.bitsOf(measures, columns);
    bits.keySet().forEach(each -> compared.addAll(each.digits()));
    StepBuilder builder = new StepBuilder(columns, model);
    int count = measures.stream().mapToInt(Measure::primes).max().orElse(0);
    for (int prime = 0; prime < count; prime++) {
      Target under = target.under(prime);
      IntegerSum.Family family = new IntegerSum.Family(key, under.prime(), engine);
      primes.add(PrimePlan.of(prime, under, family, measures, schedules, builder));
    }
  }

  @Override
  public List<Target> targets() {
    return primes.stream().map(PrimePlan::target).toList();
  }

  @Override
  public Map<DigitId, Integer> digits(Pass pass) {
    Map<DigitId, Integer> stored = new LinkedHashMap<>(digits);
    stored.keySet().removeIf(digit -> !Columns.isStored(digit, pass));
    return stored;
  }

  @Override
  public Map<DigitBits, Integer> bits(Pass pass) {
    Set<DigitId> stored = digits(pass).keySet();
    Map<DigitBits, Integer> wanted = new LinkedHashMap<>(bits);
    wanted.keySet().removeIf(each -> !stored.containsAll(each.digits()));
    return wanted;
  }

  @Override
  public Accumulator start() {
    return new Sums();
  }

  @Override
  public int loopsPerAccumulator() {
    return measures.stream().mapToInt(Measure::primes).sum();
  }

  @Override
  public void close() {
    open.forEach(PrimeSums::close);
  }

  private PrimeSums newSums(PrimePlan plan) {
    return new PrimeSums(
        plan, factor -> digitsOfFactor.computeIfAbsent(factor, columns::digits), relinearization);
  }

  private DigitWeights weightsOf(Weighted key, Pass pass) {
    return digitWeights.computeIfAbsent(
        key, absent -> DigitWeights.of(key.factor(), key.digit(), pass, columns, key.prime()));
  }

  private final class Sums implements Accumulator {
    private final List<PrimeSums> byPrime =
        primes.stream().map(ExactEvaluation.this::newSums).toList();
    private final Set<UUID> seals = new HashSet<>();

    @Override
    public void add(Pass pass, Row row, BitSet live, Pairs pairs, boolean again) {
      if (!pass.equals(weighted)) {
        digitWeights.clear();
        weighted = pass;
      }
      open.addAll(byPrime);
      byPrime.forEach(sums -> sums.startRow(row, live));
      digits.forEach(
          (digit, count) -> {
            for (int prime = 0; prime < count; prime++) {
              Pairs.Pair pair =
                  pairs.has(row.index(), digit)
                      ? pairs.receive(row.index(), digit, prime, again || compared.contains(digit))
                      : null;
              if (pair != null) {
                seals.add(pair.seal());
              }
              IntegerScheme scheme = primes.get(prime).family().prime();
              byPrime
                  .get(prime)
                  .add(
                      digit,
                      factor -> weightsOf(new Weighted(factor, digit, scheme), pass),
                      row,
                      live,
                      pair);
            }
          });
      compareAndEndRow(pass, row, pairs);
    }

    private void compareAndEndRow(Pass pass, Row row, Pairs pairs) {
      List<RowComparisons> comparisons =
          primes.stream()
              .map(
                  under ->
                      new RowComparisons(
                          under.family(),
                          under.target().limbs(),
                          columns,
                          under.trees(),
                          relinearization))
              .toList();
      try {
        bits.forEach(
            (each, count) -> {
              for (int prime = 0; prime < count; prime++) {
                comparisons.get(prime).add(each, pass, row, sourceOf(pairs, row, prime));
              }
            });
        for (int prime = 0; prime < primes.size(); prime++) {
          byPrime.get(prime).endRow(comparisons.get(prime));
        }
      } finally {
        comparisons.forEach(RowComparisons::close);
      }
    }

    private RowComparisons.Source sourceOf(Pairs pairs, Row row, int prime) {
      return new RowComparisons.Source() {
        @Override
        public Pairs.@Nullable Pair shares(DigitId digit) {
          return pairs.has(row.index(), digit)
              ? pairs.receive(row.index(), digit, prime, true)
              : null;
        }

        @Override
        public WirePair bits(DigitBits of, int pair) {
          Pairs.Pair received =
              pairs.receive(row.index(), new ArrangedRequest.BitChannel(of, prime, pair));
          seals.add(received.seal());
          return received.wire();
        }
      };
    }

    @Override
    public Set<UUID> seals() {
      return seals;
    }

    @Override
    public EncryptedVector take(int at) {
      Measure measure = measures.get(at);
      List<PrimeSums> used = byPrime.subList(0, measure.primes());
      EncryptedVector sum =
          new EncryptedVector(
              new ExactBounds(
                  measure.decimals(),
                  measure.magnitude(),
                  schedules.get(at).noise(columns, model).worst(),
                  used.stream().map(sums -> sums.factorOf(at)).toList()),
              used.stream().map(sums -> sums.take(at)).toList());
      used.stream().filter(PrimeSums::isEmpty).forEach(open::remove);
      return sum;
    }
  }
}
