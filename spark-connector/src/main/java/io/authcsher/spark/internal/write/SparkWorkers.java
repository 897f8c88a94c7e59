package io.authcsher.spark.internal.write;

import io.authcsher.lake.internal.kernel.write.Workers;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.SparkSession;

/** Runs the lake's tasks in a session's executors. */
public record SparkWorkers(SparkSession session) implements Workers {
  @Override
  public List<String> map(Task task, List<String> items) {
    JavaRDD<String> results = Sessions.spread(session, items).mapPartitions(task::run);
    return Sessions.run(results::collect);
  }
}
