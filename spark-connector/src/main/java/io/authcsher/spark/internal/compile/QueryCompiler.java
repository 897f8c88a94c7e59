package io.authcsher.spark.internal.compile;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.KnownOption;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.query.PlannedQuery;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.kernel.query.Rules;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.text.Text;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.split.Disclosure;
import io.authcsher.query.split.Release;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.columns.EncryptedColumns;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.compile.remainder.Failures;
import io.authcsher.spark.internal.exec.CompiledQuery;
import io.authcsher.spark.internal.exec.ResultFrames;
import io.authcsher.spark.internal.exec.UnsignedInputs;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.read.TableReads;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.jspecify.annotations.Nullable;

/**
 * Takes a query over records through import and split to a compiled frame. It runs no Spark job.
 */
public final class QueryCompiler {
  public static final List<KnownOption> OPTIONS =
      List.of(
          new KnownOption("application", "Whom the answer is for.", "the only one"),
          new KnownOption(
              "release",
              "`groups` or `records` lets a result leave the consumer although it shows "
                  + "more of those than the query prints.",
              "`selected`"),
          new KnownOption(
              "epsilon", "What the query spends under the rule `private`.", "the grant's"),
          new KnownOption(
              "personRecords",
              "How many of a person's rows count under the rule `private`.",
              "the grant's"));

  private static final int MAX_LINE = 2000;

  private final @Nullable String application;
  private final Release release;
  private final Rules.Spending spending;

  public QueryCompiler(Map<String, String> given) {
    Options options = new Options(given);
    this.application = options.text("application");
    this.release =
        Release.valueOf(
            options
                .choice("release", List.of("selected", "groups", "records"))
                .toUpperCase(Locale.ROOT));
    this.spending = Rules.Spending.of(options);
    // Every query is exact, so either precision is accepted and changes nothing.
    options.choice("precision", List.of("exact", "approximate"));
    options.requireAllRead(OPTIONS);
  }

  /** Returns a frame as it is if no consumer could vouch for it, such as one of plain files. */
  public Dataset<Row> compile(Dataset<Row> query) {
    if (ResultFrames.isSigned(query)) {
      return query;
    }
    if (isEncrypted(query)) {
      return ResultFrames.ofColumnFunctions(BlockReads.under(query), application);
    }
    return compiledQuery(query).orElseGet(() -> compiledClear(Origins.asQuery(granted(query))));
  }

  /** A statement has run by now, and its rows are no answer. */
  private Dataset<Row> compiledClear(Dataset<Row> query) {
    return query.queryExecution().analyzed() instanceof Command || UnsignedInputs.occurIn(query)
        ? query
        : ResultFrames.ofClearQuery(query, application);
  }

  /**
   * Returns the job that opening a frame runs, since Spark itself cannot read protected records.
   */
  public Dataset<Row> runnable(Dataset<Row> given) {
    Dataset<Row> frame = ResultFrames.clearQueryOf(given).orElse(given);
    return ResultFrames.isSigned(frame)
        ? frame
        : isEncrypted(frame) ? BlockReads.under(frame) : compiledQuery(frame).orElse(frame);
  }

  private Optional<Dataset<Row>> compiledQuery(Dataset<Row> query) {
    return compile(query, ruled(query, cut(query), true));
  }

  /** Returns the compiled frame of a query that is cut already. */
  public Dataset<Row> compile(Dataset<Row> query, CutQuery cut) {
    return compile(query, ruled(query, Optional.of(cut), true)).orElseThrow();
  }

  private Optional<Dataset<Row>> compile(Dataset<Row> query, RuledCut ruled) {
    return ruled
        .cut()
        .map(
            cut ->
                new CompiledQuery(
                    new PlannedQuery.Compiled(
                        Origins.textOf(query),
                        cut.plan(),
                        cut.disclosure().application().stream()
                            .map(String::strip)
                            .collect(Collectors.joining(" ")),
                        ruled.rules()),
                    cut.inputs(),
                    withheld(cut).orElse(null)))
        .map(compiled -> ResultFrames.of(query.sparkSession(), compiled, application));
  }

  /**
   * Applies the rules of the recipient's grants. Without a recipient no rule is known yet, but
   * nothing is compiled or exported without one.
   */
  private RuledCut ruled(Dataset<Row> query, Optional<CutQuery> cut, boolean logged) {
    if (Plans.nodesOf(query.queryExecution().analyzed())
        .allMatch(node -> TableLeaf.of(node).isEmpty())) {
      return new RuledCut(cut, Rules.NONE);
    }
    Recipient recipient;
    try {
      recipient = Kernel.of(Sessions.settings(query.sparkSession())).recipient(application);
    } catch (InvalidInputException noRecipient) {
      return new RuledCut(cut, Rules.NONE);
    }
    return RuledCut.of(query, cut, recipient, spending, logged);
  }

  /**
   * Checks the grants for a query of clear columns. If no application is named yet, open and export
   * check them later.
   */
  private Dataset<Row> granted(Dataset<Row> clear) {
    if (application != null) {
      Recipient recipient =
          Kernel.of(Sessions.settings(clear.sparkSession())).recipient(application);
      List<TableRead> reads = TableReads.of(clear);
      try {
        recipient.requireGrants(reads);
      } catch (DeniedException refusal) {
        throw recipient.refused(Origins.textOf(clear), reads, refusal);
      }
    }
    return clear;
  }

  public String explain(Dataset<Row> query) {
    if (isEncrypted(query)) {
      throw new InvalidInputException(
          "The frame is encrypted already. Give explain a query over a table's records, before it"
              + " is compiled.");
    }
    RuledCut ruled = ruled(query, cut(query), false);
    List<String> lines =
        new ArrayList<>(ruled.cut().map(this::linesOf).orElse(Disclosure.CLEAR.lines()));
    if (!ruled.rules().isEmpty()) {
      lines.add("Rules:");
      ruled.rules().notes().forEach(note -> lines.add("  " + note));
    }
    return printed(lines);
  }

  /** Joins the lines of an explanation, which may quote the user's text. */
  public static String printed(List<String> lines) {
    return lines.stream()
        .map(line -> Text.printable(line, MAX_LINE))
        .collect(Collectors.joining("\n"));
  }

  private List<String> linesOf(CutQuery cut) {
    List<String> lines = new ArrayList<>(cut.disclosure().lines());
    withheld(cut).ifPresent(refusal -> lines.addAll(List.of("Export:", "  " + refusal)));
    return lines;
  }

  private Optional<String> withheld(CutQuery cut) {
    return cut.beyond(release).map(excess -> Text.printable(excess.refusal(), MAX_LINE));
  }

  private static boolean isEncrypted(Dataset<Row> frame) {
    return Arrays.stream(frame.schema().fields())
        .anyMatch(field -> EncryptedColumns.isEncrypted(field.dataType()));
  }

  private static Optional<CutQuery> cut(Dataset<Row> query) {
    try {
      return CutQuery.of(query);
    } catch (Refusal refusal) {
      throw Failures.forUser(refusal);
    }
  }
}
