package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** Lists rows of clear values. */
final class ClearStage implements Stage {

  private static final long[] NO_TOTALS = {};

  private final StructType schema;
  private final JavaRDD<InternalRow> rows;

  ClearStage(Dataset<Row> rows) {
    this.schema = rows.schema();
    this.rows = rows.queryExecution().toRdd().toJavaRDD();
  }

  @Override
  public Listing listing() {
    return Listing.ofClear(KeyColumns.typesOf(schema, 0, schema.size()));
  }

  @Override
  public double mostBytes() {
    StructType types = schema;
    return Sessions.run(
        () ->
            rows.mapPartitions(
                    own -> List.of(KeyColumns.bytesOf(own, types, 0, types.size())).iterator())
                .fold(0L, Long::sum));
  }

  @Override
  public JavaRDD<Outbox.Parcel> parcels(int input, int parts) {
    StructType types = schema;
    return rows.mapPartitionsWithIndex(
        (task, own) -> list(own, types, new Outbox(input, task, parts), input), false);
  }

  private static Iterator<Outbox.Parcel> list(
      Iterator<InternalRow> rows, StructType schema, Outbox outbox, int input) {
    KeyColumns columns = new KeyColumns(KeyColumns.typesOf(schema, 0, schema.size()), 0, false);
    KeyBytes key = new KeyBytes();
    return Iterators.inTurn(
        outbox::drain,
        () ->
            Iterators.flatten(
                Stream.generate(rows::hasNext).takeWhile(more -> more).iterator(),
                more -> {
                  GroupWriter out = new GroupWriter(input);
                  while (rows.hasNext() && !out.isFull()) {
                    key.clear();
                    columns.put(rows.next(), key);
                    out.addGroup(key.view(), NO_TOTALS, 0, 0);
                  }
                  outbox.send(out);
                  return outbox.drain();
                }));
  }
}
