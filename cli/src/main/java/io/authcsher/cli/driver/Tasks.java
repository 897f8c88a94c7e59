package io.authcsher.cli.driver;

import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.spark.SparkContext$;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import scala.jdk.javaapi.CollectionConverters;

/** Follows the tasks of one job group: how many have ended, and what they have written. */
final class Tasks extends SparkListener {
  private static final Set<String> WRITES =
      Set.of("internal.metrics.diskBytesSpilled", "internal.metrics.shuffle.write.bytesWritten");

  private final String group;
  private final Set<Integer> stages = new HashSet<>();
  private final Map<Long, Long> bytesOfRunning = new HashMap<>();
  private int known;
  private int done;
  private long bytesOfEnded;

  Tasks(String group) {
    this.group = group;
  }

  synchronized QueryStatus progress() {
    return QueryStatus.running(Math.min(done, known), known);
  }

  synchronized boolean anyRuns() {
    return !bytesOfRunning.isEmpty();
  }

  synchronized long bytesWritten() {
    return bytesOfEnded + bytesOfRunning.values().stream().mapToLong(Long::longValue).sum();
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted stage) {
    if (stage.properties() != null
        && group.equals(
            stage.properties().getProperty(SparkContext$.MODULE$.SPARK_JOB_GROUP_ID()))) {
      stages.add(stage.stageInfo().stageId());
      known += stage.stageInfo().numTasks();
    }
  }

  @Override
  public synchronized void onTaskStart(SparkListenerTaskStart task) {
    if (stages.contains(task.stageId())) {
      bytesOfRunning.put(task.taskInfo().taskId(), 0L);
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
    TaskMetrics metrics = task.taskMetrics();
    if (bytesOfRunning.remove(task.taskInfo().taskId()) != null && metrics != null) {
      done++;
      bytesOfEnded +=
          metrics.diskBytesSpilled()
              + metrics.shuffleWriteMetrics().bytesWritten()
              + metrics.resultSize();
    }
  }

  /** An executor's heartbeat tells of tasks that would fill a disk before they end. */
  @Override
  public synchronized void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate heartbeat) {
    for (var task : CollectionConverters.asJava(heartbeat.accumUpdates())) {
      long bytes = CollectionConverters.asJava(task._4()).stream().mapToLong(Tasks::bytesOf).sum();
      bytesOfRunning.replace((Long) task._1(), bytes);
    }
  }

  private static long bytesOf(AccumulableInfo counter) {
    return counter.name().isDefined()
            && WRITES.contains(counter.name().get())
            && counter.update().isDefined()
            && counter.update().get() instanceof Long bytes
        ? bytes
        : 0;
  }
}
