package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.kernel.scan.BlockScan;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** A scan's readings in the Spark UI, which wants a public class for each. */
public final class ScanMetrics {
  private ScanMetrics() {}

  private record Reading(String name, long value) implements CustomTaskMetric {}

  abstract static class Metric extends CustomSumMetric {
    private final String name;

    Metric(int position) {
      this.name = BlockScan.METRICS.get(position);
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public String description() {
      return name;
    }
  }

  public static final class Folded extends Metric {
    public Folded() {
      super(0);
    }
  }

  public static final class Received extends Metric {
    public Received() {
      super(1);
    }
  }

  public static final class Waited extends Metric {
    public Waited() {
      super(2);
    }
  }

  static CustomMetric[] all() {
    return new CustomMetric[] {new Folded(), new Received(), new Waited()};
  }

  static CustomTaskMetric[] of(List<Long> readings, CustomTaskMetric[] earlier) {
    return IntStream.range(0, BlockScan.METRICS.size())
        .mapToObj(
            at ->
                new Reading(
                    BlockScan.METRICS.get(at),
                    readings.get(at) + (at < earlier.length ? earlier[at].value() : 0)))
        .toArray(CustomTaskMetric[]::new);
  }
}
