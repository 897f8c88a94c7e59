package io.authcsher.spark.internal.write;

import io.authcsher.lake.internal.producer.Action;
import io.authcsher.lake.internal.producer.TableWriter;
import io.authcsher.spark.internal.read.TableRef;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/** Keeps one writer for all batches of a stream, which then reads only the log's new commits. */
public final class StreamSink {
  private final TableRef table;
  private @Nullable TableWriter tables;

  public StreamSink(TableRef table) {
    this.table = table;
  }

  synchronized StreamingWrite nextBatch(FrameWriter writer, LogicalWriteInfo batch) {
    if (tables == null) {
      tables = table.kernel().producer();
    }
    return writer.start(tables, batch, Action.APPEND).toStreaming();
  }
}
