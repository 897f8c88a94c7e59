package io.authcsher.cli.common;

import io.authcsher.lake.internal.common.codec.Iterators;
import java.io.PrintWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;

/** Draws one line over itself, and only on a terminal. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;

  private final PrintWriter err;
  private final String label;
  private final boolean visible;
  private long shown = -1;

  public ProgressBar(PrintWriter err, String label) {
    this(err, label, CommandLine.Help.Ansi.AUTO.enabled());
  }

  public ProgressBar(PrintWriter err, String label, boolean visible) {
    this.err = err;
    this.label = label;
    this.visible = visible;
  }

  public synchronized void show(long done, long all) {
    long percent = Math.min(100, 100 * done / Math.max(1, all));
    if (visible && percent != shown) {
      shown = percent;
      int filled = (int) (percent * WIDTH / 100);
      err.printf(
              "\r%s [%s%s] %3d%%", label, "#".repeat(filled), " ".repeat(WIDTH - filled), percent)
          .flush();
    }
  }

  /** Shows the progress through the items, and starts again for each pass over them. */
  public <T> Iterable<T> over(Iterable<T> items, long count) {
    return () -> {
      AtomicLong done = new AtomicLong();
      return Iterators.stream(items.iterator())
          .peek(item -> show(done.incrementAndGet(), count))
          .iterator();
    };
  }

  /** Follows the tasks of the job under way. */
  public void following(SparkSession spark) {
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              private long tasks;
              private long ended;

              @Override
              public void onStageSubmitted(SparkListenerStageSubmitted stage) {
                tasks = stage.stageInfo().numTasks();
                ended = 0;
                show(0, tasks);
              }

              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                show(++ended, tasks);
              }
            });
  }

  @Override
  public synchronized void close() {
    if (shown >= 0) {
      err.printf("\r%s\r", " ".repeat(label.length() + WIDTH + " [] 100%".length())).flush();
    }
  }
}
