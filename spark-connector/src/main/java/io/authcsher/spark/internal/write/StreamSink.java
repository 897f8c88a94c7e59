package io.authcsher.spark.internal.write;

import io.authcsher.lake.internal.kernel.write.OwnTable;
import io.authcsher.lake.internal.table.log.Action;
import io.authcsher.spark.internal.read.TableRef;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.jspecify.annotations.Nullable;

/** Keeps one writer for all batches of a stream, which then reads only the log's new commits. */
public final class StreamSink {
  private final TableRef table;
  private @Nullable OwnTable target;

  public StreamSink(TableRef table) {
    this.table = table;
  }

  synchronized StreamingWrite nextBatch(FrameWriter writer, LogicalWriteInfo batch) {
    if (target == null) {
      target = table.own();
    }
    return writer.start(target, batch, Action.APPEND).toStreaming();
  }
}
