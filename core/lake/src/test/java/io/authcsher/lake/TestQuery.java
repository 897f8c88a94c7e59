package io.authcsher.lake;

import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.FragmentPlan;
import io.authcsher.lake.internal.consumer.FragmentScan;
import io.authcsher.lake.internal.consumer.ReleaseTest;
import io.authcsher.lake.internal.consumer.TableFragment;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.arrange.ClearColumn;
import io.authcsher.lake.internal.consumer.arrange.ClearInput;
import io.authcsher.lake.internal.consumer.arrange.Records;
import io.authcsher.lake.internal.consumer.release.Merger;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Piece;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.query.lower.Bound;
import io.authcsher.query.lower.Factor;
import io.authcsher.query.lower.Monomial;
import io.authcsher.query.lower.Polynomial;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs a fragment without Spark: some retrieving tasks, the mergers, and the application. */
public final class TestQuery {
  /** One selected record, with its group and its clear inputs. */
  public record Entry(int file, int record, long group, Object... inputs) {}

  final TestLake lake;
  final List<Polynomial> measures;
  public List<ClearInput> inputs = List.of();
  public Keeper keeper;
  // A join has a second table, and gives each entry its record there, or null.
  public TestLake joined;
  public UnaryOperator<Entry> partnerOf;
  public boolean merged = true;
  public int tasks = 1;
  public int parts = 1;
  public FragmentPlan plan;
  public final ScanMeter meter = new ScanMeter();

  public TestQuery(TestLake lake, Polynomial... measures) {
    this.lake = lake;
    this.measures = List.of(measures);
    this.keeper = lake.wiring.localKeeper();
  }

  public static Factor value(int column) {
    return Factor.of(Factor.Kind.VALUE, column);
  }

  public static Factor clear(int input) {
    return Factor.of(Factor.Kind.CLEAR, input);
  }

  public static Monomial term(String coefficient, Factor... factors) {
    return new Monomial(new BigDecimal(coefficient), List.of(factors));
  }

  public static Polynomial sum(Monomial... terms) {
    return new Polynomial(List.of(terms));
  }

  public static Polynomial product(Factor... factors) {
    return sum(term("1", factors));
  }

  /** Returns every record of the first file, in that many groups. */
  public static List<Entry> all(int records, int groups) {
    return IntStream.range(0, records).mapToObj(at -> new Entry(0, at, at % groups)).toList();
  }

  public List<byte[]> pieces(List<Entry> entries) {
    List<Snapshot> tables =
        Stream.of(lake, joined).filter(Objects::nonNull).map(TestLake::snapshot).toList();
    TableReader reader = lake.wiring.tableReader(keeper);
    plan =
        reader.plan(
            tables.stream().map(table -> new TableFragment.Side(table, table.files())).toList(),
            new TableFragment(List.of(ValueType.LONG), measures, inputs, merged, null),
            "default",
            entries.size(),
            tasks);
    List<Outbox.Parcel> parcels = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      List<Entry> own =
          entries.subList(task * entries.size() / tasks, (task + 1) * entries.size() / tasks);
      try (FragmentScan scan =
          reader.scan(
              plan, recordsOf(tables, own), new FragmentScan.Position(0, task, parts), meter)) {
        Stream.generate(scan::next).takeWhile(Objects::nonNull).forEach(parcels::add);
      }
    }
    Piece.Head head =
        new Piece.Head(
            "default",
            new Origin(UUID.randomUUID(), "default", Instant.EPOCH, "a test", List.of()),
            parts,
            List.of(plan.listing()),
            new byte[0]);
    List<byte[]> pieces = new ArrayList<>();
    IntStream.range(0, parts)
        .forEach(
            part ->
                Merger.merge(
                        reader.keys().signer(),
                        head,
                        part,
                        Map.of(),
                        parcels.stream()
                            .filter(parcel -> parcel.part() == part)
                            .map(Outbox.Parcel::piece)
                            .iterator())
                    .forEachRemaining(pieces::add));
    return pieces;
  }

  public static SignedResult resultOf(List<byte[]> pieces) {
    return new SignedResult(pieces.size(), pieces::get, Instant.EPOCH, () -> {});
  }

  public Format.Message<Seal> sealOf(List<byte[]> pieces) {
    Piece.Evidence evidence = ReleaseTest.ofKind(pieces, Piece.Evidence.class).get(0);
    return lake.wiring
        .seals(lake.registry())
        .open(
            "default",
            lake.applicationKeys().wrapping(plan.target().key()),
            evidence.id(),
            evidence.envelope());
  }

  public List<Object[]> open(List<byte[]> pieces) {
    Opener opener = lake.wiring.opener("default");
    return Iterators.stream(opener.open(opener.verify(resultOf(pieces))).rows(0)).toList();
  }

  /** Returns each group's sums, without trailing zeros. */
  public Map<Long, List<BigDecimal>> run(List<Entry> entries) {
    return open(pieces(entries)).stream()
        .collect(
            Collectors.toMap(
                row -> (Long) row[0],
                row ->
                    Arrays.stream(row)
                        .skip(1)
                        .map(sum -> ((BigDecimal) sum).stripTrailingZeros())
                        .toList()));
  }

  /** Returns the same from the plain records of each file. */
  public Map<Long, List<BigDecimal>> plainly(List<Entry> entries, List<List<Object[]>> files) {
    Map<Long, List<BigDecimal>> sums = new HashMap<>();
    for (Entry entry : entries) {
      Object[] record = files.get(entry.file()).get(entry.record());
      sums.merge(
          entry.group(),
          measures.stream()
              .map(measure -> valueOf(measure, record, entry).stripTrailingZeros())
              .toList(),
          (a, b) ->
              IntStream.range(0, a.size())
                  .mapToObj(at -> a.get(at).add(b.get(at)).stripTrailingZeros())
                  .toList());
    }
    return sums;
  }

  private static BigDecimal valueOf(Polynomial measure, Object[] record, Entry entry) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Monomial term : measure.terms()) {
      BigDecimal product = term.coefficient();
      for (Factor factor : term.factors()) {
        if (factor.isComparison()) {
          product = isBelow(factor, record, entry) ? product : BigDecimal.ZERO;
          continue;
        }
        Object[] values = factor.isProtected() ? record : entry.inputs();
        Object value = factor.source() < values.length ? values[factor.source()] : null;
        product =
            product.multiply(
                value == null
                    ? BigDecimal.ZERO
                    : switch (factor.kind()) {
                      case PRESENT -> BigDecimal.ONE;
                      case BIN ->
                          factor.bins().get((Integer) value) ? BigDecimal.ONE : BigDecimal.ZERO;
                      default -> Values.toDecimal(value);
                    });
      }
      sum = sum.add(product);
    }
    return sum;
  }

  /** A comparison with NULL means nothing, so a test must multiply it by the presence. */
  private static boolean isBelow(Factor factor, Object[] record, Entry entry) {
    Bound bound = factor.bound();
    Object value = factor.source() < record.length ? record[factor.source()] : null;
    Object limit =
        switch (bound.kind()) {
          case CONSTANT -> bound.constant();
          case INPUT -> entry.inputs()[bound.source()];
          case COLUMN -> bound.source() < record.length ? record[bound.source()] : null;
        };
    if (value == null || limit == null) {
      return false;
    }
    if (limit instanceof BigDecimal number && bound.rounding() != Bound.Rounding.NONE) {
      limit = number.doubleValue();
    }
    return Values.toDecimal(value).compareTo(Values.toDecimal(limit)) < (bound.orEqual() ? 1 : 0);
  }

  private Records recordsOf(List<Snapshot> tables, List<Entry> entries) {
    return new Records() {
      int at = -1;

      @Override
      public boolean next() {
        return ++at < entries.size();
      }

      @Override
      public DataFile file(int side) {
        Entry own = on(side);
        return own == null ? null : tables.get(side).files().get(own.file());
      }

      @Override
      public int record(int side) {
        Entry own = on(side);
        return own == null ? 0 : own.record();
      }

      private Entry on(int side) {
        return side == 0 ? entries.get(at) : partnerOf.apply(entries.get(at));
      }

      @Override
      public void putKey(KeyBytes key) {
        key.putLong(entries.get(at).group());
      }

      @Override
      public void putInputs(List<ClearColumn> columns) {
        for (int input = 0; input < columns.size(); input++) {
          Object value = entries.get(at).inputs()[input];
          if (value instanceof Double number) {
            columns.get(input).add(number);
          } else {
            columns.get(input).add(Values.toDecimal(value).unscaledValue());
          }
        }
      }
    };
  }
}
