package io.authcsher.spark;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.Receipt;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.companions.AuditJobs;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Writes and sums the datasets of {@link AuditDataset} across executors. */
public final class Audit {
  private Audit() {}

  /**
   * Commits all records or none, and returns the dataset's id. Every task attempt encrypts under
   * indices of its own, so a retry is safe even if it sees other records.
   *
   * @param options those of {@link AuditDataset#write}, and {@code keyFile}: a file that executors
   *     read themselves, by default the home's
   */
  public static UUID write(Dataset<Row> records, String location, Map<String, String> options) {
    return Sessions.run(() -> AuditJobs.write(records, location, new Options(options)));
  }

  /** Does the server's work, which takes no key. */
  public static Receipt sum(SparkSession spark, String location, AuditQuery query) {
    return Receipt.fromBytes(Sessions.run(() -> AuditJobs.sum(spark, location, query)).toBytes());
  }
}
