package io.authcsher.cli.table;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.TableCommand;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.spark.AuthCsher;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "delete",
    description =
        "Delete the producer's records that meet a condition. Earlier versions keep them until a"
            + " vacuum.")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
public final class Delete extends TableCommand implements Callable<Integer> {
  @ArgGroup(multiplicity = "1")
  private Which which;

  private static final class Which {
    @Option(names = "--where", paramLabel = "SQL", description = "A condition on any columns.")
    @Nullable String where;

    @Option(
        names = "--producer",
        paramLabel = "NAME",
        description = "As the table's owner, remove all records of that producer.")
    @Nullable String producer;
  }

  @Override
  public Integer call() throws IOException {
    // A home without a producer fails here, before Spark takes its time to start.
    home.wiring().party(Role.PRODUCER);
    err().printf("Deleted %s records of %s.%n", delete(), quote(table));
    return 0;
  }

  private long delete() throws IOException {
    if (which.producer != null) {
      return home.open().producer().upkeep(table).dropProducer(which.producer);
    }
    try (SparkSession spark = LocalSession.start(home.settings())) {
      return AuthCsher.delete(spark, table, requireNonNull(which.where));
    }
  }
}
