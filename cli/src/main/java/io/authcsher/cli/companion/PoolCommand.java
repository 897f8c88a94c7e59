package io.authcsher.cli.companion;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.cli.common.HomeOption;
import io.authcsher.cli.common.KeyOption;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.cli.input.ReaderOptions;
import io.authcsher.cli.input.text.TextFile;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.pool.Pool;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.PoolKey;
import io.authcsher.pool.PoolLayout;
import io.authcsher.pool.PoolQuery;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.NumberCode;
import io.authcsher.pool.internal.record.PublicKeys;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.record.TemplateCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pool",
    description =
        "Search records that are encrypted for different requesters, without learning whose they"
            + " are.",
    footer = {
      "%nExample:",
      "  authcsher pool create cases --column age=0..120",
      "  authcsher pool init mine.pub --pool cases",
      "  authcsher pool contribute ages.csv cases --public-key mine.pub",
      "  authcsher pool ask cases sum.request --sum",
      "  authcsher pool search cases sum.request sum.response",
      "  authcsher pool open sum.response"
    },
    subcommands = {
      PoolCommand.Init.class,
      PoolCommand.Create.class,
      PoolCommand.Contribute.class,
      PoolCommand.Withdraw.class,
      PoolCommand.Ask.class,
      PoolCommand.Search.class,
      PoolCommand.Open.class
    })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class PoolCommand {

  abstract static class Step extends Subcommand implements Callable<Integer> {
    @Mixin final HomeOption home = new HomeOption();

    Pool at(String location) {
      return Pool.at(location, home.folder, home.settings().overrides());
    }
  }

  @Command(
      name = "init",
      description =
          "Make a requester's key unless it exists, and write a public key for one pool to a file.")
  static final class Init extends Step {
    @Parameters(paramLabel = "PUBLIC_KEY")
    private Path file;

    @Option(
        names = "--pool",
        required = true,
        paramLabel = "POOL",
        description = HomeOption.LOCATION)
    private String pool;

    @Mixin private final KeyOption key = new KeyOption(Companion.POOL);

    @Override
    public Integer call() {
      UserFiles.requireAbsent(file);
      key.createIfAbsent(home, path -> PoolKey.generate().save(path), err());
      UserFiles.create(file, PoolKey.load(key.in(home)).publicKey(at(pool)).toBytes());
      return 0;
    }
  }

  @Command(name = "create", description = "Start an empty pool of templates or of numbers.")
  static final class Create extends Step {
    private static final Pattern COLUMN = Pattern.compile("(.+)=([^=]+?)\\.\\.([^=]+)");

    @Parameters(paramLabel = "POOL", description = HomeOption.LOCATION)
    private String pool;

    @Option(
        names = "--template-bits",
        paramLabel = "BITS",
        description = "A multiple of 8, up to 1976.")
    private int bits;

    @Option(
        names = "--record-keys",
        description = "Store a key with each template, for the scenario key_per_record.")
    private boolean recordKeys;

    @Option(
        names = "--column",
        paramLabel = "NAME=LOW..HIGH",
        description = "A number in each record, with as many decimals as its range.")
    private List<String> columns = new ArrayList<>();

    @Override
    public Integer call() {
      at(pool)
          .create(
              new PoolLayout(bits, columns.stream().map(Create::columnOf).toList(), recordKeys));
      return 0;
    }

    private static PoolLayout.Column columnOf(String text) {
      Matcher parts = COLUMN.matcher(text);
      try {
        if (parts.matches()) {
          return new PoolLayout.Column(
              parts.group(1).strip(),
              Values.parseDecimal(parts.group(2).strip()),
              Values.parseDecimal(parts.group(3).strip()));
        }
      } catch (NumberFormatException noNumber) {
        throw noRange(text);
      }
      throw noRange(text);
    }

    private static InvalidInputException noRange(String text) {
      return new InvalidInputException(
          "%s is not a column with a range. Give one such as dose=0.0..12.5."
              .formatted(quote(text)));
    }
  }

  @Command(
      name = "contribute",
      description = "Encrypt a file's records for one requester, and print their ids in order.")
  static final class Contribute extends Step {
    @Parameters(
        index = "0",
        paramLabel = "FILE",
        description =
            "CSV or JSON Lines, with the pool's columns, or with hexadecimal in a column"
                + " 'template'.")
    private Path file;

    @Parameters(index = "1", paramLabel = "POOL", description = HomeOption.LOCATION)
    private String pool;

    @Option(
        names = "--public-key",
        required = true,
        paramLabel = "FILE",
        description = "From the requester, and not from the server.")
    private Path key;

    @Mixin private final ReaderOptions input = new ReaderOptions();

    @Override
    public Integer call() {
      PublicKeys requester = PublicKeys.fromBytes(UserFiles.read(key, PublicKeys.MAX_BYTES));
      StoredPool stored = StoredPool.open(Place.of(home.settings(), pool));
      PoolLayout layout = stored.layout();
      TextFile rows = input.open(file, err());
      if (layout.columns().isEmpty()) {
        stored.add(
            requester,
            PoolRows.templates(rows),
            TemplateCode.of(layout)::record,
            id -> say("%s", id));
      } else {
        stored.add(
            requester,
            PoolRows.numbers(rows, layout),
            NumberCode.of(layout)::record,
            id -> say("%s", id));
      }
      return 0;
    }
  }

  @Command(name = "withdraw", description = "Delete records from a pool.")
  static final class Withdraw extends Step {
    @Parameters(index = "0", paramLabel = "POOL", description = HomeOption.LOCATION)
    private String pool;

    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "ID",
        description = "As 'contribute' printed it.")
    private List<UUID> ids;

    @Override
    public Integer call() {
      Pool stored = at(pool);
      List<UUID> absent = ids.stream().distinct().filter(id -> !stored.withdraw(id)).toList();
      if (!absent.isEmpty()) {
        throw new InvalidInputException(
            "The pool has no record %s. Check the pool's name and the ids. Any others were withdrawn."
                .formatted(quoteAll(absent)));
      }
      return 0;
    }
  }

  @Command(name = "ask", description = "As a requester, encrypt a query into a file.")
  static final class Ask extends Step {
    static final class Kind {
      @Option(names = "--sum", description = "The count, and each column's sum.")
      boolean sum;

      @Option(
          names = "--template",
          paramLabel = "FILE",
          description = "The distance from the file's one template to the nearest record.")
      @Nullable Path template;
    }

    @Parameters(index = "0", paramLabel = "POOL", description = HomeOption.LOCATION)
    private String pool;

    @Parameters(index = "1", paramLabel = "REQUEST")
    private Path request;

    @ArgGroup(multiplicity = "1")
    private Kind kind;

    @Option(
        names = "--threshold",
        paramLabel = "BITS",
        description = "Ask only whether a record is within this distance of the template.")
    private @Nullable Integer threshold;

    @Option(
        names = "--scenario",
        description = "detect, key_per_record, key_per_request or compact (the default).")
    private Scenario scenario = Scenario.COMPACT;

    @Option(
        names = "--false-acceptance-bits",
        paramLabel = "BITS",
        description = "Any foreign record counts with a chance of at most 2^-BITS. Default: 40.")
    private @Nullable Integer boundBits;

    @Mixin private final ReaderOptions input = new ReaderOptions();
    @Mixin private final KeyOption key = new KeyOption(Companion.POOL);

    @Override
    public Integer call() {
      UserFiles.requireAbsent(request);
      PoolQuery query = boundBits == null ? query() : query().withFalseAcceptanceBits(boundBits);
      UserFiles.create(
          request, at(pool).ask(PoolKey.load(key.in(home)), query.withScenario(scenario)));
      return 0;
    }

    private PoolQuery query() {
      if (kind.template == null) {
        if (threshold != null) {
          throw new InvalidInputException(
              "A sum has no threshold. Leave it out, or give --template.");
        }
        return PoolQuery.sum();
      }
      List<byte[]> templates = PoolRows.templates(input.open(kind.template, err()));
      if (templates.size() != 1) {
        throw new InvalidInputException(
            "%s has %s templates. Give a file with one."
                .formatted(quote(kind.template), templates.size()));
      }
      return threshold == null
          ? PoolQuery.distance(templates.get(0))
          : PoolQuery.match(templates.get(0), threshold);
    }
  }

  @Command(name = "search", description = "As the server, with no key, answer a request.")
  static final class Search extends Step {
    @Parameters(index = "0", paramLabel = "POOL", description = HomeOption.LOCATION)
    private String pool;

    @Parameters(index = "1", paramLabel = "REQUEST")
    private Path request;

    @Parameters(index = "2", paramLabel = "RESPONSE")
    private Path response;

    @Override
    public Integer call() {
      UserFiles.requireAbsent(response);
      UserFiles.create(response, at(pool).search(UserFiles.read(request, Request.MAX_BYTES)));
      return 0;
    }
  }

  @Command(
      name = "open",
      description =
          "As the requester, print the answer in a response. A request takes only one response.")
  static final class Open extends Step {
    @Parameters(paramLabel = "RESPONSE")
    private Path response;

    @Mixin private final KeyOption key = new KeyOption(Companion.POOL);
    @Mixin private final FormatOption format = new FormatOption();

    @Override
    public Integer call() throws IOException {
      PoolAnswer answer =
          PoolKey.load(key.in(home)).open(UserFiles.read(response, Response.MAX_BYTES));
      List<String> names = new ArrayList<>();
      List<@Nullable Object[]> rows = new ArrayList<>();
      if (answer instanceof PoolAnswer.Sum sum) {
        names.add("count(*)");
        sum.sums().keySet().forEach(column -> names.add("sum(" + column + ")"));
        rows.add(Stream.concat(Stream.of(sum.count()), sum.sums().values().stream()).toArray());
      } else if (answer instanceof PoolAnswer.Match match) {
        names.addAll(List.of("matched", "record"));
        match.records().forEach(record -> rows.add(new Object[] {true, record}));
        if (rows.isEmpty()) {
          rows.add(new @Nullable Object[] {match.matched(), null});
        }
      } else if (answer instanceof PoolAnswer.Distance distance) {
        names.addAll(List.of("distance", "record"));
        distance.byRecord().entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .forEach(entry -> rows.add(new Object[] {entry.getValue(), entry.getKey()}));
        if (rows.isEmpty()) {
          distance.nearest().ifPresent(nearest -> rows.add(new @Nullable Object[] {nearest, null}));
        }
      }
      format.output.print(out(), names, rows);
      return 0;
    }
  }
}
