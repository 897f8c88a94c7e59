package io.authcsher.cli.query;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.cli.common.FormatOption;
import io.authcsher.lake.Answer;
import io.authcsher.lake.Field;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.application.v1.Finished;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.text.Text;
import io.authcsher.spark.internal.client.ErrorColumns;
import io.authcsher.spark.internal.client.LocalSpark;
import io.authcsher.spark.internal.compile.remainder.SparkAnswer;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Verifies and prints a result, as the user's options say. */
final class AnswerOptions {
  private static final String EXACT = "Verified, and exact.";
  private static final String NOISED = "Verified, with noise.";
  private static final int MAX_NOTE = 2000;

  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "Whom the answer is for. Default: the only one.")
  @Nullable String application;

  @Option(
      names = "--bounds",
      negatable = true,
      description =
          "Add a column NAME_error after each one that was computed under encryption. For an exact"
              + " query it is zero. Default: only for an answer with noise.")
  private @Nullable Boolean bounds;

  @Mixin final FormatOption format = new FormatOption();

  ErrorColumns bounds() {
    return ErrorColumns.of(bounds);
  }

  /**
   * Verifies and prints a result. The last argument is told what the result answers, before
   * anything is decrypted.
   */
  void print(
      Received result, Opener opener, PrintWriter out, PrintWriter err, Consumer<Origin> told)
      throws IOException {
    if (result instanceof SignedResult pieces) {
      try (pieces) {
        VerifiedResult verified = new VerifiedResult(opener, pieces);
        Origin origin = verified.origin();
        told.accept(origin);
        if (verified.isQuery()) {
          try (LocalSpark spark = new LocalSpark()) {
            SparkAnswer answer =
                SparkAnswer.open(spark, false, verified, bounds().areShownFor(origin));
            format.output.print(out, answer.names(), answer.values());
          }
          out.flush();
          printVerdict(origin, err);
        } else {
          printRows(verified.rows(), opener, out, err);
        }
      }
    } else {
      printRows((ResultRows) result, opener, out, err);
    }
  }

  /** Says what the producers' rules did to a verified answer. */
  static void printVerdict(Origin origin, PrintWriter err) {
    origin.notes().forEach(note -> err.println(Text.printable(note, MAX_NOTE)));
    err.println(origin.noised() ? NOISED : EXACT);
  }

  private void printRows(ResultRows rows, Opener opener, PrintWriter out, PrintWriter err)
      throws IOException {
    if (rows.finishing() != null) {
      printEstimates(rows, opener, out, err);
    } else {
      printValues(rows, opener, out);
    }
  }

  /** Prints a query that 0.1.0 exported, whose numbers may be approximate. */
  private void printEstimates(ResultRows result, Opener opener, PrintWriter out, PrintWriter err)
      throws IOException {
    Finished answer = opener.finish(result);
    boolean withBounds = bounds() == ErrorColumns.ALWAYS;
    format.output.print(
        out,
        answer.fields(withBounds).stream().map(Field::name).toList(),
        answer.records(withBounds, Finished.Cell::shown));
    out.flush();
    answer.warning().ifPresent(err::println);
    List<String> errors = new ArrayList<>();
    for (int column = 0; column < answer.columns().size(); column++) {
      int position = column;
      double worst =
          answer.rows().stream().mapToDouble(row -> row.get(position).error()).max().orElse(0);
      if (worst > 0) {
        errors.add(
            quote(answer.columns().get(column).field().name())
                + (Double.isInfinite(worst)
                    ? " is too uncertain to give where it is NULL"
                    : " is within "
                        + new BigDecimal(worst, new MathContext(2, RoundingMode.UP))
                            .toPlainString()));
      }
    }
    err.println(errors.isEmpty() ? EXACT : "Verified. " + String.join(", ", errors) + ".");
  }

  /**
   * Prints the result of a job that was written with the column functions, or used no protected
   * column.
   */
  private void printValues(ResultRows result, Opener opener, PrintWriter out) throws IOException {
    Iterator<Answer> answers = opener.open(result.values()).iterator();
    boolean withBounds = bounds() == ErrorColumns.ALWAYS;
    List<String> names =
        result.columns().stream()
            .flatMap(
                column ->
                    withBounds && column.type() == null
                        ? Stream.of(column.name(), column.name() + "_error")
                        : Stream.of(column.name()))
            .toList();
    List<@Nullable Object[]> rows = new ArrayList<>();
    for (@Nullable Object[] cells : result.rows()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int at = 0; at < cells.length; at++) {
        Answer answer = cells[at] instanceof Value ? answers.next() : null;
        row.add(
            answer == null
                ? cells[at]
                : answer.kind() == Answer.Kind.RECORDS ? answer.values() : answer.value());
        if (withBounds && result.columns().get(at).type() == null) {
          row.add(answer == null ? null : answer.errorBound());
        }
      }
      rows.add(row.toArray());
    }
    format.output.print(out, names, rows);
  }
}
