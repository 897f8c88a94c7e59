package io.authcsher.spark.internal.companions;

import io.authcsher.dataflow.DataflowServer;
import io.authcsher.dataflow.TrustedModule;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.session.Sessions;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The tasks of a compiled program. They hold no key. */
public final class DataflowJob {
  public static final String INPUT = "input";
  public static final String RESULT = "result";

  private DataflowJob() {}

  public static Dataset<Row> run(
      Dataset<Row> inputs, byte[] program, byte @Nullable [] stored, String module) {
    int column = List.of(inputs.columns()).indexOf(INPUT);
    if (column < 0 || !inputs.schema().fields()[column].dataType().equals(DataTypes.BinaryType)) {
      throw new InvalidInputException(
          "The DataFrame needs a binary column 'input'. Put the encrypted inputs there.");
    }
    Settings settings = Place.portable(Sessions.settings(inputs.sparkSession()));
    Broadcast<byte[][]> shared =
        JavaSparkContext.fromSparkContext(inputs.sparkSession().sparkContext())
            .broadcast(new byte[][] {program, stored});
    MapPartitionsFunction<Row, Row> task =
        rows -> {
          String trust = Kernel.trustFile(settings);
          DataflowServer server =
              new DataflowServer(
                  shared.value()[0],
                  shared.value()[1],
                  TrustedModule.at(module, trust == null ? null : Path.of(trust)));
          return Iterators.flatten(
              Iterators.batches(rows, Runner.BATCH_ROWS), batch -> run(server, batch, column));
        };
    return inputs
        .mapPartitions(task, Encoders.row(inputs.schema()))
        .withColumnRenamed(INPUT, RESULT);
  }

  private static Iterator<Row> run(DataflowServer server, List<Row> rows, int column) {
    if (rows.stream().anyMatch(row -> row.isNullAt(column))) {
      throw new InvalidInputException("An input is NULL. Filter those rows out.");
    }
    Iterator<byte[]> results =
        server.run(rows.stream().map(row -> row.<byte[]>getAs(column)).toList()).iterator();
    return rows.stream()
        .map(
            row ->
                RowFactory.create(
                    IntStream.range(0, row.size())
                        .mapToObj(at -> at == column ? results.next() : row.get(at))
                        .toArray()))
        .iterator();
  }
}
