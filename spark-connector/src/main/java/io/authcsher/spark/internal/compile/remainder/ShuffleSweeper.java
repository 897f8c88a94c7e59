package io.authcsher.spark.internal.compile.remainder;

import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashSet;
import java.util.Set;
import org.apache.spark.ContextCleaner;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.StageInfo;

/**
 * Removes what the jobs of one thread have shuffled, once it is closed. Spark would keep those
 * opened values on disk until the driver's next garbage collection.
 */
final class ShuffleSweeper extends SparkListener implements AutoCloseable {
  private static final String PROPERTY = "authcsher.remainder";

  /** Follows the events of the last job, which listeners get later than they happen. */
  private record Closed(String sweeper) implements SparkListenerEvent {
    @Override
    public boolean logEvent() {
      return false;
    }
  }

  private final String id = RandomIds.next().toString();
  private final Set<Integer> shuffles = new HashSet<>();
  private final SparkContext context;

  ShuffleSweeper(SparkContext context) {
    this.context = context;
    context.addSparkListener(this);
    context.setLocalProperty(PROPERTY, id);
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    if (job.properties() != null && id.equals(job.properties().getProperty(PROPERTY))) {
      for (StageInfo stage : Trees.parts(job, "stageInfos", StageInfo.class)) {
        shuffles.addAll(Trees.parts(stage, "shuffleDepId", Integer.class));
      }
    }
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof Closed closed && closed.sweeper.equals(id)) {
      context.removeSparkListener(this);
      for (ContextCleaner cleaner : Trees.parts(context, "cleaner", ContextCleaner.class)) {
        shuffles.forEach(shuffle -> cleaner.doCleanupShuffle(shuffle, false));
      }
    }
  }

  @Override
  public void close() {
    context.setLocalProperty(PROPERTY, null);
    context.listenerBus().post(new Closed(id));
  }
}
