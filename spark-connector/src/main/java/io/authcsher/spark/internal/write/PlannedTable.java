package io.authcsher.spark.internal.write;

import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;

/** The target of one planned write. Spark's writer can name it only by an option. */
public record PlannedTable(String name, StructType schema, TableWrite write)
    implements SupportsWrite {
  private static final String OPTION = "__authcsher_write";
  private static final Map<String, PlannedTable> RUNNING = new ConcurrentHashMap<>();

  public static Optional<PlannedTable> named(Map<String, String> options) {
    return Optional.ofNullable(options.get(OPTION)).map(RUNNING::get);
  }

  void fill(Dataset<Row> rows) {
    String id = UUID.randomUUID().toString();
    RUNNING.put(id, this);
    try {
      Sessions.run(
          () -> {
            rows.write()
                .format(Provider.CLASS_NAME)
                .option(OPTION, id)
                .mode(SaveMode.Append)
                .save();
            return id;
          });
    } finally {
      RUNNING.remove(id);
    }
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return write.asBuilder();
  }
}
