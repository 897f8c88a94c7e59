package io.authcsher.cli.common;

import io.authcsher.lake.internal.common.codec.Iterators;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Draws one line over itself, and only on a terminal. */
public final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long REDRAW_MILLIS = 250;

  private final PrintWriter err;
  private final String label;
  private final boolean visible;
  private final long start = System.nanoTime();
  private @Nullable Timer clock;
  private long percent = -1;
  private long seconds;
  private int drawn;
  private boolean closed;

  public ProgressBar(PrintWriter err, String label) {
    this(err, label, isErrATerminal());
  }

  public ProgressBar(PrintWriter err, String label, boolean visible) {
    this.err = err;
    this.label = label;
    this.visible = visible;
  }

  public synchronized void show(long done, long all) {
    if (!visible || closed) {
      return;
    }
    long newPercent = Math.min(100, 100 * done / Math.max(1, all));
    long newSeconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    if (newPercent != percent || newSeconds != seconds) {
      percent = newPercent;
      seconds = newSeconds;
      int filled = (int) (percent * WIDTH / 100);
      String line =
          String.format(
              Locale.ROOT,
              "%s [%s] %3d%% %d:%02d",
              label,
              "#".repeat(filled) + " ".repeat(WIDTH - filled),
              percent,
              seconds / 60,
              seconds % 60);
      drawn = line.length();
      err.print("\r" + line);
      err.flush();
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

  /** Follows the tasks that Spark has begun to schedule. The time runs on while one is at work. */
  public synchronized void following(SparkSession spark) {
    if (!visible) {
      return;
    }
    AtomicLong tasks = new AtomicLong();
    AtomicLong ended = new AtomicLong();
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onStageSubmitted(SparkListenerStageSubmitted stage) {
                tasks.addAndGet(stage.stageInfo().numTasks());
              }

              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                ended.incrementAndGet();
              }
            });
    clock = new Timer("progress", true);
    clock.schedule(
        new TimerTask() {
          @Override
          public void run() {
            // Another stage may follow, so the bar never claims to be full.
            show(ended.get(), Math.max(tasks.get(), ended.get() + 1));
          }
        },
        0,
        REDRAW_MILLIS);
  }

  @Override
  public synchronized void close() {
    if (clock != null) {
      clock.cancel();
    }
    if (drawn > 0 && !closed) {
      err.printf("\r%s\r", " ".repeat(drawn)).flush();
    }
    closed = true;
  }

  /**
   * Java has no console once standard output goes to a file, so this asks Linux about standard
   * error.
   */
  private static boolean isErrATerminal() {
    try {
      String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
      return device.matches("/dev/(pts/|tty).*") && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException unknown) {
      return false;
    }
  }
}
