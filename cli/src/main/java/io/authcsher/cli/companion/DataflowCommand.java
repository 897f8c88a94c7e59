package io.authcsher.cli.companion;

import static java.util.Objects.requireNonNull;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.KeyOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.ReaderOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.dataflow.Compilation;
import io.authcsher.dataflow.DataflowKey;
import io.authcsher.dataflow.DataflowServer;
import io.authcsher.dataflow.TrustedModule;
import io.authcsher.dataflow.internal.owner.Batch;
import io.authcsher.dataflow.internal.owner.Client;
import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.dataflow.internal.program.Parameter;
import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.RandomIds;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "dataflow",
    description = "Run Java with branches on encrypted data, beside a trusted module.",
    footer = {
      "%nExample:",
      "  authcsher dataflow init",
      "  authcsher dataflow compile classes Checkout total checkout.program",
      "  authcsher dataflow encrypt checkout.program carts.csv carts.inputs",
      "  authcsher serve trusted &",
      "  authcsher dataflow run checkout.program carts.inputs carts.results",
      "  authcsher dataflow open checkout.program carts.inputs carts.results"
    },
    subcommands = {
      DataflowCommand.Init.class,
      DataflowCommand.Compile.class,
      DataflowCommand.Encrypt.class,
      DataflowCommand.Run.class,
      DataflowCommand.Open.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DataflowCommand {

  private static final int MAX_ROWS = 50_000;

  abstract static class AsOwner extends Subcommand {
    @Mixin final KeyOption key = new KeyOption(Companion.DATAFLOW);
    @Mixin final HomeOption home = new HomeOption();

    Path keyFile() {
      return key.in(home);
    }

    Client clientOf(Path program) {
      return new Client(
          OwnerKey.load(keyFile()).dataflow(),
          ProgramFile.read(UserFiles.read(program, DataflowFiles.MAX_BYTES)));
    }

    DataflowBatches batchesOf(Client client) {
      return new DataflowBatches(keyFile(), client.signature().id());
    }
  }

  @Command(
      name = "init",
      description =
          "Make the owner's key unless it exists. Only you and your trusted module may have it.")
  static final class Init extends AsOwner implements Callable<Integer> {
    @Override
    public Integer call() {
      key.createIfAbsent(home, path -> DataflowKey.generate().save(path), err());
      return 0;
    }
  }

  @Command(
      name = "compile",
      description = "Compile a static method, and report what running it reveals.")
  static final class Compile extends AsOwner implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "CLASSES", description = "A folder or jar from javac -g.")
    private Path classes;

    @Parameters(index = "1", paramLabel = "CLASS")
    private String className;

    @Parameters(index = "2", paramLabel = "METHOD")
    private String method;

    @Parameters(index = "3", paramLabel = "PROGRAM", description = "The file to write.")
    private Path program;

    @Option(
        names = "--scale",
        paramLabel = "N",
        description = "The decimal places of a protected double. Default: 6.")
    private int scale = Compilation.DEFAULT_SCALE;

    @Override
    public Integer call() throws IOException {
      try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
        Compilation compiled =
            Compilation.of(DataflowKey.load(keyFile()), loader, className, method, scale);
        UserFiles.create(program, compiled.program());
        compiled
            .revealedBranches()
            .forEach(place -> say("%s: the server learns the outcome of a comparison", place));
        compiled
            .publicOperands()
            .forEach(
                place ->
                    say("%s: the server knows a value from here that meets protected ones", place));
      }
      return 0;
    }
  }

  @Command(
      name = "encrypt",
      description =
          "Encrypt a file with a column for each parameter, and print the batch's id. An array"
              + " takes NAME_1, NAME_2 and so on.")
  static final class Encrypt extends AsOwner implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "PROGRAM")
    private Path program;

    @Parameters(index = "1", paramLabel = "FILE", description = "CSV or JSON Lines.")
    private Path file;

    @Parameters(index = "2", paramLabel = "INPUTS", description = "The file to write.")
    private Path inputs;

    @Option(
        names = "--stored",
        paramLabel = "FILE",
        description = "A column for each stored parameter, with an element in each record.")
    private @Nullable Path stored;

    @Option(
        names = "--attempts",
        paramLabel = "N",
        description = "How often each row may be run. Default: 1.")
    private int attempts = 1;

    @Option(
        names = "--drop",
        split = ",",
        paramLabel = "COLUMN",
        description = "Columns to leave out.")
    private List<String> drop = new ArrayList<>();

    @Mixin private final ReaderOptions input = new ReaderOptions();

    @Override
    public Integer call() {
      UserFiles.requireAbsent(inputs);
      Client.requireAttempts(attempts);
      Client client = clientOf(program);
      Map<Boolean, List<Parameter>> byStored =
          client.signature().parameters().stream()
              .collect(Collectors.partitioningBy(Parameter::stored));
      Arguments shared =
          stored == null
              ? null
              : client.store(List.of(rowsOf(stored).whole(requireNonNull(byStored.get(true)))));
      byte[] sharedBytes = shared == null ? null : shared.toBytes();
      DataflowRows plain = rowsOf(file);
      int count = Math.toIntExact(plain.records().count());
      UUID batch = RandomIds.next();
      List<byte[]> rows = new ArrayList<>();
      AtomicLong bytes = new AtomicLong(sharedBytes == null ? 0 : sharedBytes.length);
      plain
          .each(requireNonNull(byStored.get(false)))
          .forEach(
              values -> {
                Ticket.Position position = new Ticket.Position(batch, rows.size(), count);
                byte[] row = client.encrypt(List.of(values), shared, attempts, position).toBytes();
                if (bytes.addAndGet(row.length) > DataflowFiles.MAX_BYTES / 2) {
                  throw new InvalidInputException(
                      "The inputs would take over 512 MB. Split the file, or use Spark.");
                }
                rows.add(row);
              });
      // The id is read back, since a file without rows has no ticket to carry the id that was
      // drawn.
      UUID id = client.batchOf(rows).id();
      DataflowFiles.writeInputs(inputs, new DataflowFiles.Inputs(sharedBytes, rows));
      batchesOf(client).note(inputs, id);
      say("%s", id);
      return 0;
    }

    private DataflowRows rowsOf(Path text) {
      CsvRecords records = CsvRecords.of(input.open(text, err()), drop, List.of(), List.of(), true);
      if (records.count() > MAX_ROWS) {
        throw new InvalidInputException(
            "The file has over 50,000 records. Split it, or use Spark.");
      }
      return new DataflowRows(records);
    }
  }

  static final class Job {
    @Parameters(index = "0", paramLabel = "PROGRAM")
    private Path program;

    @Parameters(index = "1", paramLabel = "INPUTS")
    private Path inputs;

    @Parameters(index = "2", paramLabel = "RESULTS")
    private Path results;
  }

  @Command(name = "run", description = "As the server, with no key, run a program on each input.")
  static final class Run extends Subcommand implements Callable<Integer> {
    @Option(
        names = "--module",
        paramLabel = "URL",
        description = "The trusted module. Default: ${DEFAULT-VALUE}.")
    private String module = "http://127.0.0.1:" + Service.TRUSTED.defaultPort();

    @Option(
        names = "--trust",
        paramLabel = "PEM",
        description = "The certificates to trust for it.")
    private @Nullable Path trust;

    @Mixin private final Job job = new Job();

    @Override
    public Integer call() {
      UserFiles.requireAbsent(job.results);
      DataflowFiles.Inputs inputs = DataflowFiles.readInputs(job.inputs);
      DataflowServer server =
          new DataflowServer(
              UserFiles.read(job.program, DataflowFiles.MAX_BYTES),
              inputs.stored(),
              TrustedModule.at(module, trust));
      DataflowFiles.writeResults(job.results, server.run(inputs.rows()));
      return 0;
    }
  }

  @Command(
      name = "open",
      description = "Verify that there is the right result for each row, and print them all.")
  static final class Open extends AsOwner implements Callable<Integer> {
    @Mixin private final Job job = new Job();
    @Mixin private final FormatOption format = new FormatOption();

    @Option(
        names = "--batch",
        paramLabel = "ID",
        description = "As 'encrypt' printed it. Default: that of the batch last written to INPUTS.")
    private @Nullable UUID expected;

    @Override
    public Integer call() throws IOException {
      Client client = clientOf(job.program);
      Batch batch = client.batchOf(DataflowFiles.readInputs(job.inputs).rows());
      batchesOf(client).require(job.inputs, batch, expected, err());
      List<UUID> inputs = batch.inputs();
      List<byte[]> results = DataflowFiles.readResults(job.results);
      if (results.size() != inputs.size()) {
        throw new IntegrityException(
            "There is not a result for each input. Give the files that belong together.");
      }
      List<@Nullable Object[]> rows = new ArrayList<>();
      for (int row = 0; row < inputs.size(); row++) {
        Object result = client.open(inputs.get(row), Outcome.read(results.get(row)));
        for (int at = 0; at < (result instanceof Number ? 1 : Array.getLength(result)); at++) {
          rows.add(
              new Object[] {
                row + 1, at, result instanceof Number ? result : Array.get(result, at)
              });
        }
      }
      format.output.print(out(), List.of("row", "element", "result"), rows);
      return 0;
    }
  }
}
