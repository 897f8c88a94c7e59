package io.authcsher.demos;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.home.Config;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.ShareForgery;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "demo",
    description =
        "Run the whole protocol on throwaway keys: store, serve, compute, verify, and catch a"
            + " cheat.")
final class Demo extends Subcommand implements Callable<Integer> {
  private static final String TABLE = "demo";

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "A CSV file. Default: generated clinic data.")
  private @Nullable Path file;

  @Mixin private final InputOptions input = new InputOptions();

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("authcsher-demo");
    try {
      Path csv = file != null ? file : ClinicData.write(folder.resolve("clinics.csv"));
      return run(
          CsvRecords.of(input.open(csv, err()), input.drop, input.mayBeText(), List.of(), true),
          csv,
          folder.resolve("home"));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private int run(CsvRecords records, Path csv, Path home) throws IOException {
    List<String> text =
        records.fields().stream()
            .filter(field -> !field.type().isNumeric())
            .map(Field::name)
            .filter(name -> !input.withCategories().contains(name))
            .toList();
    Home.init(home)
        .producer()
        .write(
            TABLE,
            records.fields(),
            WriteMode.ERROR_IF_EXISTS,
            input.writeOptions(csv, text),
            records);
    Wiring wiring = new Wiring(Settings.of(home));
    Snapshot table = wiring.producerLog().read(wiring.locate(TABLE));
    DemoQuery query = DemoQuery.over(table.schema(), records);
    long values = table.records() * table.schema().ids(Column.Role.PROTECTED).size();
    say(
        "1. A producer stored %,d records as authenticated shares, at %.1f bytes per value.",
        table.records(), (double) table.shareBytes() / (double) values);
    if (!text.isEmpty()) {
      say("   The demo protects no text, so this stays in the clear: %s.", quoteAll(text));
    }
    try (ServiceProcess keeper =
            ServiceProcess.start(
                Service.KEEPER,
                home,
                Map.of(
                    "server.port",
                    "0",
                    "authcsher.access.log",
                    home.resolve("access.log").toString()));
        SparkSession spark = LocalSession.start(Settings.of(home).with("keeper", keeper.url()))) {
      say(
          "2. A keeper process serves them as ciphertexts, with the %s kernels.",
          Config.nameOf(wiring.config().engine()));
      query.run(spark, TABLE); // This run warms up Spark and the JVM for the timed one.
      long start = System.nanoTime();
      List<DemoQuery.Average> averages = query.run(spark, TABLE);
      double micros =
          (double) (System.nanoTime() - start)
              / 1e3
              / (double) (table.records() * query.columns().size());
      say("3. Spark averaged the ciphertexts, and the application verified and opened them:%n");
      Output.TABLE.print(
          out(), query.headings(), averages.stream().map(DemoQuery.Average::cells).toList());
      say(
          "%n   That took %.2f microseconds per value, from the stored shares to the answer, on a"
              + " second run.",
          micros);
      if (!averages.stream().allMatch(DemoQuery.Average::isRight)) {
        throw new AuthCsherException(
            "An answer differs from the plain one. This is a defect in authcsher: please report"
                + " it.");
      }
      ShareForgery.changeOneValue(wiring, table, query.columns().get(0));
      say(
          "4. Now the keeper uses its storage key to change one value of %s, and Spark runs again.",
          quote(table.schema().column(query.columns().get(0)).name()));
      return expectRejection(query, spark);
    }
  }

  private int expectRejection(DemoQuery query, SparkSession spark) {
    try {
      query.run(spark, TABLE);
    } catch (RejectedException expected) {
      say("   The answer was rejected, and nothing was decrypted.");
      return 0;
    }
    throw new AuthCsherException(
        "The changed value was accepted. This is a defect in authcsher: please report it.");
  }
}
