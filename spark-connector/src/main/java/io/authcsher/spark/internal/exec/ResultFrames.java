package io.authcsher.spark.internal.exec;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.columns.StableRepartition;
import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.input.InputReads;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The frame of a signed result. Each row is a piece, and together they hold the values, their seals
 * and what they answer.
 */
public final class ResultFrames {
  private static final String MARK = "authcsher.query";

  static final StructType SCHEMA =
      new StructType()
          .add(
              "piece",
              EncryptedColumns.TYPE,
              true,
              new MetadataBuilder().putBoolean(MARK, true).build());

  private ResultFrames() {}

  /** Runs no job. Primes and key are chosen once an action needs the frame. */
  public static Dataset<Row> of(
      SparkSession spark, CompiledQuery query, @Nullable String application) {
    Settings settings = Sessions.settings(spark);
    Recipient recipient = Kernel.of(settings).recipient(application);
    try {
      requireGrants(query, recipient);
    } catch (DeniedException refusal) {
      List<TableRead> reads = InputReads.of(query.inputs());
      throw recipient.refused(query.compiled().text(), reads, refusal);
    }
    Sessions.addRule(spark, new StableRepartition());
    return spark.baseRelationToDataFrame(
        new QueryJob(spark, settings, query, recipient.name(), QueryJob.Taker.ACTION));
  }

  private static void requireGrants(CompiledQuery query, Recipient recipient) {
    List<TableRead> reads =
        query.inputs().stream().flatMap(input -> TableReads.of(input.rows()).stream()).toList();
    recipient.requireGrants(reads);
    for (Input input : query.inputs()) {
      if (input instanceof Input.Protected fragment) {
        for (int side = 0; side < fragment.tables().size(); side++) {
          // A filter may leave out all of a producer's files, so several are checked only later.
          Snapshot table = fragment.tables().get(side);
          boolean oneProducer =
              table.files().stream().map(DataFile::producer).distinct().count() == 1;
          recipient.requireGrants(
              List.of(
                  new TableRead(
                      table, oneProducer ? table.files() : List.of(), fragment.columnsOf(side))));
        }
      }
    }
  }

  /** Returns the signed form of a job of column functions. It runs nothing yet. */
  public static Dataset<Row> ofColumnFunctions(Dataset<Row> job, @Nullable String application) {
    if (UnsignedInputs.occurIn(job)) {
      throw RowResults.unsigned();
    }
    Settings settings = Sessions.settings(job.sparkSession());
    return job.sparkSession()
        .baseRelationToDataFrame(
            new RowsJob(job, settings, Kernel.of(settings).recipient(application).name()));
  }

  /** Returns the signed form of a query that uses no protected column. It runs nothing yet. */
  public static Dataset<Row> ofClearQuery(Dataset<Row> query, @Nullable String application) {
    SparkSession spark = query.sparkSession();
    return spark.baseRelationToDataFrame(new RowsJob(query, Sessions.settings(spark), application));
  }

  /**
   * Returns the query that {@link #ofClearQuery} was given, unless its result was cached or stored.
   * Opening that query in this process needs no pieces, so its columns may have any type.
   */
  public static Optional<Dataset<Row>> clearQueryOf(Dataset<Row> compiled) {
    return TableLeaf.sourceOf(compiled.queryExecution().analyzed()) instanceof RowsJob job
            && Origins.isQuery(job.rows())
            && !(Plans.withCachedData(compiled) instanceof InMemoryRelation)
        ? Optional.of(job.rows())
        : Optional.empty();
  }

  public static boolean isSigned(Dataset<Row> frame) {
    return Arrays.stream(frame.schema().fields()).anyMatch(ResultFrames::holdsPieces);
  }

  /** Runs the job for an application in this process, which needs no consent. */
  public static SignedResult toOpenHere(Dataset<Row> compiled) {
    return pieces(takenBy(QueryJob.Taker.OPEN, compiled));
  }

  /** Runs the job, unless it would disclose more than the user has released. */
  public static SignedResult toExport(Dataset<Row> compiled) {
    return pieces(takenBy(QueryJob.Taker.EXPORT, compiled));
  }

  static Row rowOf(byte[] piece) {
    return RowFactory.create(RowFactory.create("encrypted result", piece));
  }

  private static Dataset<Row> takenBy(QueryJob.Taker taker, Dataset<Row> compiled) {
    return Trees.frameOf(
        Plans.rewrite(
            Plans.withCachedData(compiled),
            node ->
                node instanceof LogicalRelation relation
                        && relation.relation() instanceof QueryJob job
                    ? Trees.withFields(
                        node, part -> part instanceof QueryJob ? job.takenBy(taker) : part)
                    : node),
        compiled);
  }

  /** Keeps the pieces on the driver's disk until the result is closed. */
  private static SignedResult pieces(Dataset<Row> compiled) {
    int column =
        IntStream.range(0, compiled.schema().size())
            .filter(at -> holdsPieces(compiled.schema().fields()[at]))
            .findFirst()
            .orElseThrow();
    return SignedResult.collect(
        sink -> Sessions.run(() -> collect(compiled, column, sink)),
        // Spark would keep the shuffled seals and sums on disk until a garbage collection.
        () -> compiled.queryExecution().toRdd().cleanShuffleDependencies(true));
  }

  /** Returns false if a row holds no piece. */
  private static boolean collect(Dataset<Row> compiled, int column, Consumer<byte[]> sink) {
    for (Iterator<Row> rows = compiled.toLocalIterator(); rows.hasNext(); ) {
      Row cell = rows.next().getStruct(column);
      if (cell == null || !(cell.get(1) instanceof byte[] piece)) {
        return false;
      }
      sink.accept(piece);
    }
    return true;
  }

  private static boolean holdsPieces(StructField field) {
    return field.metadata().contains(MARK);
  }
}
