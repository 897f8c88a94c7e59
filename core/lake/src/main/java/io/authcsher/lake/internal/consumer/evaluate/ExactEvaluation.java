package io.authcsher.lake.internal.consumer.evaluate;

import static java.util.Objects.requireNonNull;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.Engine;
import io.authcsher.he.IntegerScheme;
import io.authcsher.he.PublicKey;
import io.authcsher.he.Reconstruction;
import io.authcsher.he.SwitchKey;
import io.authcsher.lake.internal.consumer.arrange.Pass;
import io.authcsher.lake.internal.consumer.arrange.Row;
import io.authcsher.lake.internal.consumer.retrieve.Masks;
import io.authcsher.lake.internal.consumer.retrieve.Pairs;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.DigitBits;
import io.authcsher.lake.internal.protocol.wire.Target;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.query.lower.Factor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * BGV, once for each prime. A row's pairs are used as they arrive and are not kept, so memory does
 * not grow with the number of digits.
 */
public final class ExactEvaluation implements Evaluation {
  /** The work under one prime. A measure that needs fewer primes has no schedule here. */
  private record UnderPrime(
      Target target,
      Factors factors,
      Map<Integer, Schedule> schedules,
      Set<Step.Linear> leaves,
      Map<Factor, ComparisonTree> trees) {
    IntegerScheme prime() {
      return factors.prime();
    }
  }

  private record Weighted(Factor factor, DigitId digit, IntegerScheme prime) {}

  /** One factor's terms in one sum that is being reconstructed. */
  private record Use(Factor factor, Reconstruction sum, List<Measure.Product> products) {}

  private final PublicKey key;
  private final Supplier<SwitchKey> relinearization;
  private final Columns columns;
  private final List<Measure> measures;
  private final List<Schedule> schedules;
  private final List<UnderPrime> primes = new ArrayList<>();
  private final Map<DigitId, Integer> digits;
  private final Map<DigitBits, Integer> bits;
  private final Set<DigitId> compared = new HashSet<>();
  private final Map<Factor, List<DigitId>> digitsOfFactor = new HashMap<>();
  private final Map<Weighted, DigitWeights> digitWeights = new HashMap<>();
  private final Loops loops;
  private final Set<Ciphertext> totals = new HashSet<>();
  private @Nullable Pass weighted;

  /** Every measure must have a protected factor. Terms without one are left out. */
  public ExactEvaluation(
      Target target,
      PublicKey key,
      Supplier<SwitchKey> relinearization,
      Engine engine,
      Columns columns,
      List<Measure> measures) {
    this.key = key;
    this.relinearization = relinearization;
    this.columns = columns;
    this.measures = measures;
    this.schedules =
        measures.stream()
            .map(measure -> Schedule.of(measure, columns, key.context().ringSize()))
            .toList();
    this.digits = Chunks.digitsOf(measures, columns);
    this.bits = Chunks.bitsOf(measures, columns);
    bits.keySet().forEach(each -> compared.addAll(each.digits()));
    this.loops = new Loops(key, engine);
    StepBuilder builder = new StepBuilder(columns, key.context().ringSize());
    for (int prime = 0;
        prime < measures.stream().mapToInt(Measure::primes).max().orElse(0);
        prime++) {
      Factors factors = new Factors(IntegerScheme.ALL.get(prime), key.context(), target.limbs());
      UnderPrime under =
          new UnderPrime(
              target.under(prime),
              factors,
              new LinkedHashMap<>(),
              new LinkedHashSet<>(),
              new LinkedHashMap<>());
      for (int at = 0; at < measures.size(); at++) {
        if (prime < measures.get(at).primes()) {
          Schedule schedule = schedules.get(at).under(factors);
          under.schedules().put(at, schedule);
          Stream.ofNullable(schedule.products()).flatMap(Step::leaves).forEach(under.leaves()::add);
          for (Factor comparison : measures.get(at).comparisons()) {
            under
                .trees()
                .computeIfAbsent(
                    comparison, absent -> ComparisonTree.of(comparison, builder).under(factors));
          }
        }
      }
      primes.add(under);
    }
  }

  @Override
  public List<Target> targets() {
    return primes.stream().map(UnderPrime::target).toList();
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
    loops.close();
    totals.forEach(Ciphertext::close);
  }

  private final class Sums implements Accumulator {
    private final List<SumsUnderPrime> byPrime = primes.stream().map(SumsUnderPrime::new).toList();
    private final Set<UUID> seals = new HashSet<>();

    @Override
    public void add(Pass pass, Row row, BitSet live, Pairs pairs, boolean again) {
      if (!pass.equals(weighted)) {
        digitWeights.clear();
        weighted = pass;
      }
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
              byPrime.get(prime).add(digit, pass, row, live, pair);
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
                          under.target(), loops, columns, under.trees(), relinearization))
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
        public byte[] bits(DigitBits of, int pair) {
          Pairs.Pair received =
              pairs.receive(row.index(), new ArrangedRequest.BitChannel(of, prime, pair));
          seals.add(received.seal());
          return received.bytes();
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
      List<SumsUnderPrime> used = byPrime.subList(0, measure.primes());
      return new EncryptedVector(
          new ExactBounds(
              measure.decimals(),
              measure.magnitude(),
              schedules.get(at).noise(columns, key.context().ringSize()).worst(),
              used.stream().map(sums -> sums.factorOf(at)).toList()),
          used.stream().map(sums -> sums.take(at)).toList());
    }
  }

  private final class SumsUnderPrime {
    private final UnderPrime under;
    private final Map<Integer, Reconstruction> linear = new HashMap<>();
    private final Map<Integer, Ciphertext> products = new HashMap<>();
    private final Map<Step, Reconstruction> leaves = new HashMap<>();
    private final Map<DigitId, List<Use>> uses = new HashMap<>();

    SumsUnderPrime(UnderPrime under) {
      this.under = under;
    }

    void startRow(Row row, BitSet live) {
      uses.clear();
      under
          .schedules()
          .forEach(
              (at, schedule) -> {
                if (schedule.linear() != null) {
                  register(
                      schedule.linear(),
                      linear.computeIfAbsent(at, absent -> loops.borrow(under.target())));
                }
              });
      for (Step.Linear leaf : under.leaves()) {
        Reconstruction sum = leaves.computeIfAbsent(leaf, absent -> loops.borrow(under.target()));
        register(leaf, sum);
        addClearTerms(leaf, sum, row, live);
      }
    }

    /** Such terms are the weights of a comparison. */
    private void addClearTerms(Step.Linear leaf, Reconstruction sum, Row row, BitSet live) {
      List<Measure.Product> terms =
          leaf.products().stream().filter(product -> product.factors().isEmpty()).toList();
      if (!terms.isEmpty()) {
        long[] weights = slotWeights(terms, row, under.prime());
        double[] offsets = new double[loops.slots()];
        live.stream().forEach(slot -> offsets[slot] = (double) weights[slot]);
        sum.add(loops.zeroPair(under.target()), new double[offsets.length], 1, offsets);
      }
    }

    /** Without a pair, no record of the row stores the digit, and only its base counts. */
    void add(DigitId digit, Pass pass, Row row, BitSet live, Pairs.@Nullable Pair pair) {
      for (Use use : uses.getOrDefault(digit, List.of())) {
        DigitWeights weights =
            digitWeights.computeIfAbsent(
                new Weighted(use.factor(), digit, under.prime()),
                key -> DigitWeights.of(key.factor(), digit, pass, columns, key.prime()));
        if (pair == null && Arrays.stream(weights.bases()).allMatch(base -> base == 0)) {
          continue;
        }
        weights.addTo(
            use.sum(),
            pair == null ? loops.zeroPair(under.target()) : pair.bytes(),
            pair == null ? new Masks(key.context().ringSize()) : pair.masks(),
            row.filesOf(digit.column()),
            live,
            slotWeights(use.products(), row, under.prime()),
            under.prime());
      }
    }

    void endRow(RowComparisons comparisons) {
      try (StepRunner runner = new StepRunner(under.prime(), relinearization)) {
        leaves.forEach((leaf, sum) -> runner.know(leaf, loops.finish(under.target(), sum)));
        leaves.clear();
        under.schedules().values().stream()
            .flatMap(schedule -> schedule.whole().comparisons())
            .distinct()
            .forEach(step -> runner.know(step, comparisons.take(step.factor())));
        under
            .schedules()
            .forEach(
                (at, schedule) -> {
                  if (schedule.products() != null) {
                    addProduct(at, runner.resultOf(schedule.products()));
                  }
                });
      }
    }

    long factorOf(int at) {
      return under.factors().of(requireNonNull(under.schedules().get(at)).whole());
    }

    byte[] take(int at) {
      Schedule schedule = requireNonNull(under.schedules().get(at));
      try (StepRunner runner = new StepRunner(under.prime(), relinearization)) {
        if (schedule.linear() != null) {
          runner.know(
              schedule.linear(), loops.finish(under.target(), requireNonNull(linear.remove(at))));
        }
        if (schedule.products() != null) {
          Ciphertext total = requireNonNull(products.remove(at));
          totals.remove(total);
          runner.know(schedule.products(), total);
        }
        return runner.resultOf(schedule.whole()).toBytes();
      }
    }

    private void addProduct(int at, Ciphertext product) {
      try (Ciphertext before = products.get(at)) {
        Ciphertext total =
            before == null ? under.prime().truncate(product, product.limbs()) : before.add(product);
        totals.remove(before);
        totals.add(total);
        products.put(at, total);
      }
    }

    private void register(Step.Linear step, Reconstruction sum) {
      step.products().stream()
          .filter(product -> !product.factors().isEmpty())
          .collect(Collectors.groupingBy(product -> product.factors().get(0)))
          .forEach(
              (factor, terms) ->
                  digitsOfFactor
                      .computeIfAbsent(factor, columns::digits)
                      .forEach(
                          digit ->
                              uses.computeIfAbsent(digit, absent -> new ArrayList<>())
                                  .add(new Use(factor, sum, terms))));
    }
  }

  /** Returns, for each slot, the sum of the terms' coefficients times their clear inputs. */
  private static long[] slotWeights(List<Measure.Product> terms, Row row, IntegerScheme prime) {
    long[] sums = new long[row.width()];
    long[] weights = new long[sums.length];
    for (Measure.Product term : terms) {
      Arrays.fill(weights, term.coefficient().longValueExact());
      for (int input : term.inputs()) {
        long[] values = row.weights().of(input, prime);
        Arrays.setAll(weights, slot -> prime.times(weights[slot], values[slot]));
      }
      Arrays.setAll(sums, slot -> prime.plus(sums[slot], weights[slot]));
    }
    return sums;
  }
}
