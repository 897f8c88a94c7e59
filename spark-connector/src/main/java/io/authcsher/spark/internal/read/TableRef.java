package io.authcsher.spark.internal.read;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.write.OwnTable;
import io.authcsher.lake.internal.table.definition.TableOptions;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Says where a table is, and what its catalog entry declares.
 *
 * @param declared its columns for as long as it has no log
 * @param options the write options of its entry
 */
public record TableRef(
    SparkSession session,
    Settings settings,
    Location location,
    StructType declared,
    Map<String, String> options) {

  public static TableRef at(SparkSession session, Settings settings, Location location) {
    return new TableRef(session, settings, location, new StructType(), Map.of());
  }

  /** Keeps only the write options, since Spark mixes properties of its own in with them. */
  public TableRef declaring(
      StructType columns, List<String> partitionBy, Map<String, String> given) {
    Map<String, String> write = caseInsensitive(given);
    write.keySet().removeIf(name -> !TableOptions.isLasting(name));
    if (!partitionBy.isEmpty()) {
      write.put("partitionBy", Options.join(partitionBy));
    }
    return new TableRef(session, settings, location, columns, write);
  }

  public Kernel kernel() {
    return Kernel.of(settings);
  }

  public OwnTable own() {
    return kernel().ownTable(location);
  }

  public boolean exists() {
    return kernel().exists(location);
  }

  /** Returns the table's records, or nothing if it was only declared so far. */
  public Optional<TableView> records(AsOf when) {
    if (when.equals(AsOf.LATEST) && !exists()) {
      kernel().requireNoOtherTable(location);
      return Optional.empty();
    }
    return Optional.of(TableView.ofRecords(this, when));
  }

  /**
   * Returns the entry's options, overridden by those of one write. The log of a table has replaced
   * the owner's choice of clear columns, but another producer's choice is its consent.
   */
  public Map<String, String> optionsFor(@Nullable Snapshot table, Map<String, String> given) {
    Map<String, String> all = caseInsensitive(options);
    if (table != null) {
      boolean owns = table.head().owner().equals(kernel().producerName());
      all.keySet()
          .removeIf(
              name ->
                  TableOptions.columnOf(name)
                      .map(column -> table.schema().find(column).isEmpty())
                      .orElse(owns));
    }
    all.putAll(given);
    return all;
  }

  public static Map<String, String> caseInsensitive(Map<String, String> options) {
    Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    copy.putAll(options);
    return copy;
  }
}
