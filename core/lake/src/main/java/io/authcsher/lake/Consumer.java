package io.authcsher.lake;

import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.consumer.Scan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.RecordFilter;
import io.authcsher.lake.internal.format.Schema;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.formula.Curve;
import io.authcsher.lake.internal.formula.Linear;
import io.authcsher.lake.internal.formula.SoftStep;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.value.Aggregation;
import io.authcsher.lake.internal.value.Formula;
import io.authcsher.lake.internal.value.Operators;
import io.authcsher.lake.internal.value.PlainOperators;
import io.authcsher.lake.internal.value.Total;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Retrieves protected columns as ciphertexts and computes on them, without learning a value. It
 * takes the same read options as the Spark connector.
 *
 * <p>Operations follow SQL's rules for NULL. Every result carries the seals of its operands and a
 * bound on its error, and one that could overflow or needs more depth than was read throws an
 * {@link InvalidInputException}.
 *
 * <p>Unless a read names a precision, its columns and their aggregates open exactly, and all else
 * is approximate. It then retrieves each column in both forms, so naming a precision is quicker.
 */
public final class Consumer {
  private final Wiring wiring;
  private final TableReader reader;
  private final Operators operators;
  private final PlainOperators plain;

  Consumer(Wiring wiring, TableReader reader) {
    this.wiring = wiring;
    this.reader = reader;
    this.operators = new Operators(reader.registry().applications());
    this.plain = new PlainOperators(reader.registry().applications());
  }

  /**
   * The table's blocks, with those columns. They can be opened once the stream ends or is closed.
   */
  public Stream<Block> read(String table, List<String> columns, Map<String, String> options) {
    return read(table, columns, options, schema -> RecordFilter.ALL);
  }

  /** Only the records whose value in a clear column, which may be null, passes the test. */
  public Stream<Block> read(
      String table,
      List<String> columns,
      Map<String, String> options,
      String clearColumn,
      Predicate<@Nullable Object> test) {
    return read(table, columns, options, schema -> RecordFilter.on(schema, clearColumn, test));
  }

  private Stream<Block> read(
      String table,
      List<String> columns,
      Map<String, String> options,
      Function<Schema, RecordFilter> filter) {
    ReadOptions parsed = ReadOptions.parse(options);
    if (parsed.view() == ReadOptions.View.CLEAR || parsed.view() == ReadOptions.View.RECORDS) {
      throw new InvalidInputException(
          "A consumer has no clear view, and outside Spark none of records. Read blocks, or read"
              + " with the producer.");
    }
    Snapshot snapshot = reader.log().read(wiring.locate(table), parsed.asOf());
    List<Integer> ids = columns.stream().map(snapshot.schema()::idOf).distinct().toList();
    if (!parsed.visibleColumns(snapshot.schema()).containsAll(ids)) {
      throw new InvalidInputException(
          "Sums have only the clear columns that they are grouped by. Name the others in the option"
              + " 'groupBy'.");
    }
    List<String> names = ids.stream().map(id -> snapshot.schema().column(id).name()).toList();
    List<DataFile> files = parsed.candidates(snapshot);
    Scan scan =
        reader.scan(
            reader.plan(snapshot, files, parsed, ids),
            files,
            filter.apply(snapshot.schema()),
            new ScanMeter());
    return Stream.iterate(scan.next(), Objects::nonNull, last -> scan.next())
        .map(row -> new Block(names, row))
        .onClose(scan::close);
  }

  /** Record by record, for two columns of one block. It also takes two sums. */
  public Encrypted add(Encrypted a, Encrypted b) {
    return new Encrypted(operators.add(a.value(), b.value()));
  }

  /** Takes one public number for all records, or one for each. */
  public Encrypted add(Encrypted a, List<? extends @Nullable Number> numbers) {
    return new Encrypted(plain.add(a.value(), numbers));
  }

  /** Takes the same operands as {@link #add(Encrypted, Encrypted)}. */
  public Encrypted subtract(Encrypted a, Encrypted b) {
    return new Encrypted(operators.subtract(a.value(), b.value()));
  }

  /** Record by record, for two columns of one block. It takes one level. */
  public Encrypted multiply(Encrypted a, Encrypted b) {
    return new Encrypted(operators.multiply(a.value(), b.value()));
  }

  /** Takes one public number for all records, or one for each. */
  public Encrypted multiply(Encrypted a, List<? extends @Nullable Number> numbers) {
    return new Encrypted(plain.multiply(a.value(), numbers));
  }

  /** Each record's dot product with public weights. It takes one level. */
  public Encrypted dot(double[] weights, List<Encrypted> columns) {
    return apply(new Linear(weights, 0), columns);
  }

  /** The coefficients start with the constant. */
  public Encrypted polynomial(Encrypted x, double... coefficients) {
    return apply(new Curve.Polynomial(coefficients), List.of(x));
  }

  /** A polynomial fitted over the column's bounds. The error bound includes what it misses by. */
  public Encrypted sigmoid(Encrypted x, int degree) {
    return apply(new Curve.Sigmoid(degree), List.of(x));
  }

  /**
   * A polynomial that is near 1 above the threshold and near 0 below it. A higher degree makes a
   * sharper step. The error bound is from the hard comparison, so it is wide.
   */
  public Encrypted greater(Encrypted x, double threshold, int degree) {
    return apply(new SoftStep(threshold, degree), List.of(x));
  }

  /** The same, record by record, between two columns of one block. */
  public Encrypted greater(Encrypted a, Encrypted b, int degree) {
    return greater(subtract(a, b), 0, degree);
  }

  /** Bootstraps a block that was read with the option {@code bootstrap}, which takes minutes. */
  public Encrypted refresh(Encrypted x) {
    return new Encrypted(operators.refresh(x.value()));
  }

  /** The application learns the total and the count from it, and no record's part. */
  public Encrypted sum(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.SUM);
  }

  /** Of the records that are not NULL. */
  public Encrypted count(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.COUNT);
  }

  /** The application divides, and so also learns the count. */
  public Encrypted average(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.AVERAGE);
  }

  /** Of a sample, as in SQL. It takes one multiplication. */
  public Encrypted variance(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.VARIANCE);
  }

  Encrypted apply(Formula formula, List<Encrypted> columns) {
    return new Encrypted(operators.apply(formula, columns.stream().map(Encrypted::value).toList()));
  }

  private Encrypted aggregate(Stream<Encrypted> blocks, Total.Kind kind) {
    Aggregation steps = new Aggregation(reader.registry().applications(), kind);
    return new Encrypted(
        steps.finish(
            blocks.map(block -> steps.partOf(block.value())).reduce(Total.EMPTY, steps::merge)));
  }
}
