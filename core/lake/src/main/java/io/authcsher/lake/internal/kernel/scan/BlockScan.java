package io.authcsher.lake.internal.kernel.scan;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.consumer.Scan;
import io.authcsher.lake.internal.consumer.ScanPlan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.value.TwinDemand;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import io.authcsher.lake.internal.table.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A read of the view blocks or sums, whose rows hold ciphertexts. Equal scans read the same.
 *
 * @param plan the consumer's plan, as JSON
 * @param description tells people which schemes, depth and application the plan has
 * @param where chooses records by their clear columns
 * @param run the run of a job that the seals belong to, if they are deleted when that ends
 */
public record BlockScan(
    Settings settings,
    String plan,
    String description,
    @Nullable Condition where,
    @Nullable Long run)
    implements Serializable {
  /** The names of the readings that a task takes of its retrieval. */
  public static final List<String> METRICS = ScanMeter.NAMES;

  /**
   * Chooses the key and the parameters, and refuses whatever can be known to fail. The demands are
   * by column id.
   */
  public static BlockScan plan(
      Settings settings,
      TableRead read,
      ReadOptions options,
      IntFunction<TwinDemand> demands,
      @Nullable Condition where,
      @Nullable Long run) {
    ScanPlan plan =
        new Wiring(settings)
            .tableReader()
            .plan(read.table(), read.files(), options, read.columns(), demands);
    String description =
        "%s %s at depth %s for application %s"
            .formatted(
                schemesOf(plan),
                plan.sums() ? "sums" : "blocks",
                options.depthOrDefault(),
                quote(plan.application()));
    return new BlockScan(settings, Json.write(plan), description, where, run);
  }

  /** Starts a task, which gets its keys from the key authority itself. */
  public Rows start(List<DataFile> files) {
    ScanPlan parsed = Json.read(plan, ScanPlan.class);
    Schema schema = parsed.table().schema();
    ScanMeter meter = new ScanMeter();
    TableReader reader = new Wiring(settings).tableReader();
    return new Rows(
        (run == null ? reader : reader.inRun(run))
            .scan(parsed, files, where == null ? RecordFilter.ALL : where.toFilter(schema), meter),
        meter,
        parsed.columns().stream().map(id -> schema.column(id).type()).toList());
  }

  private static String schemesOf(ScanPlan plan) {
    return plan.parts().isEmpty()
        ? "clear"
        : plan.parts().stream()
            .map(part -> part.target().isExact() ? "exact" : "approximate")
            .collect(Collectors.joining(" and "));
  }

  /** One task's rows. */
  public static final class Rows {
    private final Scan scan;
    private final ScanMeter meter;
    private final List<ValueType> types;

    private Rows(Scan scan, ScanMeter meter, List<ValueType> types) {
      this.scan = scan;
      this.meter = meter;
      this.types = types;
    }

    /** Returns the type of each column's records. */
    public List<ValueType> types() {
      return types;
    }

    /**
     * Returns null after the last row. A row holds a {@link Value} for a protected column, a scalar
     * for a grouped one, and a list for any other.
     */
    public @Nullable Object @Nullable [] next() {
      return scan.next();
    }

    /** Returns the readings so far, in the order of {@link BlockScan#METRICS}. */
    public List<Long> readings() {
      return meter.readings();
    }

    /**
     * Ends the task. Unless it has failed, this stores the seals without which its rows cannot be
     * opened.
     */
    public void end(boolean failed) {
      if (failed) {
        scan.abandon();
      } else {
        scan.close();
      }
    }
  }
}
