package io.authcsher.cli.companion;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditKey;
import io.authcsher.audit.AuditPublicKey;
import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.Receipt;
import io.authcsher.audit.Totals;
import io.authcsher.audit.internal.dataset.ReceiptFile;
import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.KeyOption;
import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.ProgressBar;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.InputFormat;
import io.authcsher.cli.input.InputOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.lake.Field;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.spark.Audit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "audit",
    description =
        "Sums that anyone can verify with a public key, and that only the owner can read.",
    footer = {
      "%nExample:",
      "  authcsher audit init owner.pub",
      "  authcsher audit put pay.csv pay --clear team",
      "  authcsher audit sum pay pay.receipt --group-by team",
      "  authcsher audit verify pay pay.receipt --group-by team --public-key owner.pub --id ID",
      "  authcsher audit open pay pay.receipt --group-by team"
    },
    subcommands = {
      AuditCommand.Init.class,
      AuditCommand.Put.class,
      AuditCommand.Sum.class,
      AuditCommand.Verify.class,
      AuditCommand.Open.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class AuditCommand {

  @Command(
      name = "init",
      description = "Make the owner's key unless it exists, and write its public key to a file.")
  static final class Init extends Subcommand implements Callable<Integer> {
    @Parameters(paramLabel = "PUBLIC_KEY")
    private Path file;

    @Option(names = "--bits", paramLabel = "N", description = "3072 (the default) or 2048.")
    private int bits = PublicNumbers.DEFAULT_BITS;

    @Mixin private final KeyOption key = new KeyOption(Companion.AUDIT);
    @Mixin private final HomeOption home = new HomeOption();

    @Override
    public Integer call() {
      UserFiles.requireAbsent(file);
      key.createIfAbsent(home, path -> AuditKey.generate(bits).save(path), err());
      AuditPublicKey known = AuditKey.load(key.in(home)).publicKey();
      UserFiles.create(file, known.toBytes());
      say("%s", known.fingerprint());
      return 0;
    }
  }

  @Command(
      name = "put",
      description =
          "Encrypt and sign a CSV, JSON Lines or Parquet file, and print the dataset's id.")
  static final class Put extends Subcommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "FILE")
    private Path file;

    @Parameters(index = "1", paramLabel = "DATASET", description = HomeOption.LOCATION)
    private String dataset;

    @Mixin private final InputOptions input = new InputOptions();
    @Mixin private final KeyOption key = new KeyOption(Companion.AUDIT);
    @Mixin private final HomeOption home = new HomeOption();

    @Override
    public Integer call() throws IOException {
      AuditKey owner = AuditKey.load(key.in(home));
      Map<String, String> options = input.writeOptions(file, List.of());
      try (ProgressBar progress = new ProgressBar(err(), "Encrypting")) {
        if (input.formatOf(file) == InputFormat.PARQUET) {
          try (SparkSession spark = LocalSession.start(home.settings())) {
            progress.following(spark);
            options.put("keyFile", key.in(home).toString());
            say("%s", Audit.write(input.readParquet(spark, file, List.of()), dataset, options));
          }
        } else {
          CsvRecords records =
              CsvRecords.of(
                  input.open(file, err()), input.drop, input.mayBeText(), List.of(), true);
          say(
              "%s",
              datasetAt(dataset, home)
                  .write(
                      owner, records.fields(), options, progress.over(records, records.count())));
        }
      }
      return 0;
    }
  }

  /**
   * Each command states the query itself, so that a receipt cannot choose what it is checked
   * against.
   */
  abstract static class OnReceipt extends Subcommand {
    @Parameters(index = "0", paramLabel = "DATASET", description = HomeOption.LOCATION)
    private String dataset;

    @Parameters(index = "1", paramLabel = "RECEIPT", description = "A file.")
    Path receipt;

    @Option(
        names = "--where",
        paramLabel = "CONDITION",
        description = "On clear columns, such as \"year >= 2024 AND team IN ('red', 'blue')\".")
    private String where = "";

    @Option(
        names = "--group-by",
        split = ",",
        paramLabel = "COLUMN",
        description = "Clear columns.")
    private List<String> groupBy = new ArrayList<>();

    @Option(
        names = "--weight",
        paramLabel = "PRODUCT",
        description = "Of clear columns and numbers, such as \"hours * 1.5\".")
    private String weight = AuditQuery.TOTAL.weight();

    @Option(
        names = "--id",
        paramLabel = "ID",
        description = "As 'put' printed it. Verifying needs it, unless 'put' ran in this home.")
    private @Nullable UUID id;

    @Mixin final HomeOption home = new HomeOption();

    AuditDataset dataset() {
      return id == null ? datasetAt(dataset, home) : datasetAt(dataset, home).withId(id);
    }

    AuditQuery query() {
      return new AuditQuery(where, groupBy.stream().map(String::strip).toList(), weight);
    }

    Receipt readReceipt() {
      return Receipt.fromBytes(UserFiles.read(receipt, ReceiptFile.MAX_BYTES));
    }

    int print(Totals totals, List<String> sums, Output output) throws IOException {
      err()
          .printf(
              "The receipt is right for dataset %s, signed at %s.%n",
              totals.dataset(), totals.written());
      List<String> names = new ArrayList<>(totals.groupBy().stream().map(Field::name).toList());
      names.add("count(*)");
      sums.forEach(column -> names.add("sum(" + column + ")"));
      output.print(
          out(),
          names,
          totals.groups().stream()
              .<@Nullable Object[]>map(
                  group ->
                      Stream.of(group.key(), List.of(group.count()), group.sums().values())
                          .flatMap(Collection::stream)
                          .toArray())
              .toList());
      return 0;
    }
  }

  @Command(
      name = "sum",
      description = "As the server, with no key, compute the sums and write their receipt.")
  static final class Sum extends OnReceipt implements Callable<Integer> {
    @Override
    public Integer call() {
      UserFiles.requireAbsent(receipt);
      UserFiles.create(receipt, dataset().sum(query()).toBytes());
      return 0;
    }
  }

  @Command(name = "verify", description = "Check a receipt with the public key alone.")
  static final class Verify extends OnReceipt implements Callable<Integer> {
    @Option(
        names = "--public-key",
        required = true,
        paramLabel = "FILE",
        description = "From the owner, and not from the server.")
    private Path key;

    @Mixin private final FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
      AuditPublicKey known = AuditPublicKey.fromBytes(UserFiles.read(key, PublicNumbers.MAX_BYTES));
      return print(dataset().verify(known, query(), readReceipt()), List.of(), format.output);
    }
  }

  @Command(name = "open", description = "As the owner, verify a receipt and print its sums.")
  static final class Open extends OnReceipt implements Callable<Integer> {
    @Mixin private final KeyOption key = new KeyOption(Companion.AUDIT);
    @Mixin private final FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
      Totals totals = dataset().open(AuditKey.load(key.in(home)), query(), readReceipt());
      return print(totals, totals.columns(), format.output);
    }
  }

  private static AuditDataset datasetAt(String location, HomeOption home) {
    return AuditDataset.at(location, home.folder, home.settings().overrides());
  }
}
