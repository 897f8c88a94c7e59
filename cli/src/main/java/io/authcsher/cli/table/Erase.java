package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.Erasure;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.spark.AuthCsher;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "erase",
    description =
        "Delete the producer's records that meet a condition from every version of a table. The"
            + " versions before now can then no longer be read.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class Erase extends TableCommand implements Callable<Integer> {
  @Option(
      names = "--where",
      required = true,
      paramLabel = "SQL",
      description = "The condition that a person's records meet.")
  private String where;

  @Override
  public Integer call() throws IOException {
    // A home without a producer fails here, before Spark takes its time to start.
    home.wiring().party(Role.PRODUCER);
    Erasure erasure;
    try (SparkSession spark = LocalSession.start(home.settings())) {
      erasure = AuthCsher.erase(spark, table, where);
    }
    err()
        .printf(
            "Erased %s records of %s. %s%n",
            erasure.deleted(),
            quote(table),
            erasure.droppedVersions()
                ? "The versions that had such records can no longer be read."
                : "No earlier version had such records of this producer.");
    erasure
        .otherProducers()
        .forEach(other -> out().printf("Producer %s must run the same command.%n", quote(other)));
    return 0;
  }
}
