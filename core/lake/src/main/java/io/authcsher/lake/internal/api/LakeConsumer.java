package io.authcsher.lake.internal.api;

import io.authcsher.lake.Block;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.consumer.Scan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.formula.Curve;
import io.authcsher.lake.internal.protocol.formula.Linear;
import io.authcsher.lake.internal.protocol.formula.SoftStep;
import io.authcsher.lake.internal.protocol.value.Aggregation;
import io.authcsher.lake.internal.protocol.value.Formula;
import io.authcsher.lake.internal.protocol.value.Operators;
import io.authcsher.lake.internal.protocol.value.PlainOperators;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads blocks in this process, and applies operators to them. */
public final class LakeConsumer extends Consumer {
  private final Wiring wiring;
  private final TableReader reader;
  private final Operators operators;
  private final PlainOperators plain;

  public LakeConsumer(Wiring wiring, TableReader reader) {
    this.wiring = wiring;
    this.reader = reader;
    this.operators = new Operators(reader.registry().applications());
    this.plain = new PlainOperators(reader.registry().applications());
  }

  @Override
  public Stream<Block> read(String table, List<String> columns, Map<String, String> options) {
    return read(table, columns, options, schema -> RecordFilter.ALL);
  }

  @Override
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
        .<Block>map(row -> new LakeBlock(names, row))
        .onClose(scan::close);
  }

  @Override
  public Encrypted add(Encrypted a, Encrypted b) {
    return new EncryptedValue(operators.add(EncryptedValue.valueOf(a), EncryptedValue.valueOf(b)));
  }

  @Override
  public Encrypted add(Encrypted a, List<? extends @Nullable Number> numbers) {
    return new EncryptedValue(plain.add(EncryptedValue.valueOf(a), numbers));
  }

  @Override
  public Encrypted subtract(Encrypted a, Encrypted b) {
    return new EncryptedValue(
        operators.subtract(EncryptedValue.valueOf(a), EncryptedValue.valueOf(b)));
  }

  @Override
  public Encrypted multiply(Encrypted a, Encrypted b) {
    return new EncryptedValue(
        operators.multiply(EncryptedValue.valueOf(a), EncryptedValue.valueOf(b)));
  }

  @Override
  public Encrypted multiply(Encrypted a, List<? extends @Nullable Number> numbers) {
    return new EncryptedValue(plain.multiply(EncryptedValue.valueOf(a), numbers));
  }

  @Override
  public Encrypted dot(double[] weights, List<Encrypted> columns) {
    return apply(new Linear(weights, 0), columns);
  }

  @Override
  public Encrypted polynomial(Encrypted x, double... coefficients) {
    return apply(new Curve.Polynomial(coefficients), List.of(x));
  }

  @Override
  public Encrypted sigmoid(Encrypted x, int degree) {
    return apply(new Curve.Sigmoid(degree), List.of(x));
  }

  @Override
  public Encrypted greater(Encrypted x, double threshold, int degree) {
    return apply(new SoftStep(threshold, degree), List.of(x));
  }

  @Override
  public Encrypted greater(Encrypted a, Encrypted b, int degree) {
    return greater(subtract(a, b), 0, degree);
  }

  @Override
  public Encrypted refresh(Encrypted x) {
    return new EncryptedValue(operators.refresh(EncryptedValue.valueOf(x)));
  }

  @Override
  public Encrypted sum(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.SUM);
  }

  @Override
  public Encrypted count(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.COUNT);
  }

  @Override
  public Encrypted average(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.AVERAGE);
  }

  @Override
  public Encrypted variance(Stream<Encrypted> blocks) {
    return aggregate(blocks, Total.Kind.VARIANCE);
  }

  public Encrypted apply(Formula formula, List<Encrypted> columns) {
    return new EncryptedValue(
        operators.apply(formula, columns.stream().map(EncryptedValue::valueOf).toList()));
  }

  private Encrypted aggregate(Stream<Encrypted> blocks, Total.Kind kind) {
    Aggregation steps = new Aggregation(reader.registry().applications(), kind);
    return new EncryptedValue(
        steps.finish(
            blocks
                .map(block -> steps.partOf(EncryptedValue.valueOf(block)))
                .reduce(Total.EMPTY, steps::merge)));
  }
}
