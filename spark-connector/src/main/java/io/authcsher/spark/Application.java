package io.authcsher.spark;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.application.VerifiedResult;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.query.Recipient;
import io.authcsher.lake.internal.kernel.query.RuleNotes;
import io.authcsher.lake.internal.kernel.query.RunIds;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.spark.internal.columns.DepthCheck;
import io.authcsher.spark.internal.compile.QueryCompiler;
import io.authcsher.spark.internal.compile.remainder.SparkAnswer;
import io.authcsher.spark.internal.exec.ResultFrames;
import io.authcsher.spark.internal.exec.RowResults;
import io.authcsher.spark.internal.exec.UnsignedInputs;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a job's result to an application: by export, or by opening it on the driver, which joins the
 * two parties.
 */
public final class Application {
  private static final Logger LOG = LoggerFactory.getLogger(Application.class);
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final @Nullable String name;

  private final boolean unsigned;

  private Application(@Nullable String name, boolean unsigned) {
    this.name = name;
    this.unsigned = unsigned;
  }

  /** Returns the application of that name in the session's home folder. */
  public static Application named(String name) {
    return new Application(Objects.requireNonNull(name), false);
  }

  /** Returns the only application that there is, as after {@code authcsher init}. */
  public static Application only() {
    return new Application(null, false);
  }

  /**
   * Returns an application that also takes frames whose stored values no consumer signed: those of
   * release 0.1.0, and those of column functions that were stored without {@link
   * AuthCsher#compile}. Whoever can write where they were stored can choose their answer.
   */
  public Application allowingUnsigned() {
    return new Application(name, true);
  }

  /**
   * Returns the query, the table versions and the producers behind a frame as it was opened. There
   * is none for an unsigned frame, or for an export of release 0.1.0.
   */
  public static Optional<Origin> originOf(Dataset<Row> opened) {
    return Origins.of(opened);
  }

  /**
   * Runs the job, checks every seal, and only then decrypts. A query gives Spark's columns and
   * types. Otherwise a block's column becomes an array of doubles, a count a long, and any other
   * aggregate a double. Exact records and sums are decimals.
   *
   * @throws RejectedException if what the keeper served does not match the tags
   * @throws io.authcsher.lake.IntegrityException if a stored frame is not as its consumer signed it
   */
  public Dataset<Row> open(Dataset<Row> compiled) {
    return open(compiled, false);
  }

  /**
   * Opens as {@link #open} does, and adds a column NAME_error after each opened one that bounds its
   * error. A query's bounds are zero, unless a rule adds noise. They are then half the width of a
   * 95% confidence interval, or NULL where none is known.
   */
  public Dataset<Row> openWithBounds(Dataset<Row> compiled) {
    return open(compiled, true);
  }

  /**
   * Runs the job as the consumer alone, and leaves its result in a folder or S3 prefix, signed and
   * encrypted for this application.
   *
   * @throws InvalidInputException if a query would disclose more than its option {@code release}
   *     allows
   * @throws io.authcsher.lake.DeniedException if the application lacks a grant on any table that
   *     the job reads
   */
  public void export(Dataset<Row> job, String folder) {
    Dataset<Row> compiled = runnable(job);
    Kernel kernel = Kernel.of(Sessions.settings(compiled.sparkSession()));
    Recipient recipient = kernel.recipient(name);
    RunIds request = RunIds.current();
    Consumer<SignedResult> write =
        recipient.exportTo(kernel.storeAt(Location.parse(folder)), request);
    if (ResultFrames.isSigned(compiled)) {
      try (SignedResult pieces = request.run(() -> ResultFrames.toExport(compiled))) {
        write.accept(pieces);
      }
      return;
    }
    if (UnsignedInputs.occurIn(compiled)) {
      requireUnsignedAllowed();
    }
    DepthCheck.shortfall(compiled).ifPresent(recipient::refuseDepth);
    request.run(
        () -> {
          RowResults.sign(compiled, recipient, write);
          return compiled;
        });
  }

  /**
   * Opens what a job exported, as {@link #open} does. The session's home must be the application's
   * own.
   */
  public Dataset<Row> openExported(SparkSession spark, String folder) {
    return openExported(spark, folder, false);
  }

  /** Opens what a job exported, as {@link #openWithBounds} does. */
  public Dataset<Row> openExportedWithBounds(SparkSession spark, String folder) {
    return openExported(spark, folder, true);
  }

  private Dataset<Row> openExported(SparkSession spark, String folder, boolean withBounds) {
    Kernel kernel = Kernel.of(Sessions.settings(spark));
    Opener opener = kernel.application(name);
    Received result = opener.receive(kernel.storeAt(Location.parse(folder)));
    if (result instanceof SignedResult pieces) {
      return open(spark, pieces, opener, withBounds, true);
    }
    LOG.warn(
        "The result was made at {} by release 0.1.0, which did not sign its query.", result.made());
    return RowResults.open(spark, (ResultRows) result, opener, withBounds);
  }

  private Dataset<Row> open(Dataset<Row> job, boolean withBounds) {
    Dataset<Row> compiled = runnable(job);
    Kernel kernel = Kernel.of(Sessions.settings(compiled.sparkSession()));
    Opener opener = kernel.application(name);
    DepthCheck.shortfall(compiled).ifPresent(depth -> kernel.recipient(name).refuseDepth(depth));
    if (!WARNED.getAndSet(true)) {
      LOG.warn(
          "Opening on the driver joins consumer and application. That is for use on one machine.");
    }
    if (ResultFrames.isSigned(compiled)) {
      boolean ownsExecutors = kernel.applicationOwnsExecutors();
      return open(
          compiled.sparkSession(),
          ResultFrames.toOpenHere(compiled),
          opener,
          withBounds,
          ownsExecutors);
    }
    if (UnsignedInputs.occurIn(compiled)) {
      requireUnsignedAllowed();
      return RowResults.openUnsigned(compiled, opener, withBounds);
    }
    return RowResults.openHere(compiled, kernel.recipient(opener.name()), opener, withBounds);
  }

  private static Dataset<Row> open(
      SparkSession spark,
      SignedResult pieces,
      Opener opener,
      boolean withBounds,
      boolean ownsExecutors) {
    try (pieces) {
      VerifiedResult result = new VerifiedResult(opener, pieces);
      Origin origin = result.origin();
      // The query stays out of the log, since its literals may name a person.
      LOG.info(
          "Opening request {}, which read {}.",
          origin.request(),
          origin.sources().stream()
              .map(source -> "version %s of %s".formatted(source.version(), quote(source.table())))
              .toList());
      RuleNotes.fitForLogs(origin.notes()).forEach(LOG::warn);
      boolean inDriver = !ownsExecutors && !spark.sparkContext().isLocal();
      return Origins.attach(
          result.isQuery()
              ? SparkAnswer.open(() -> spark, inDriver, result, withBounds).toFrame(spark)
              : RowResults.open(spark, result.rows(), opener, withBounds),
          origin);
    }
  }

  private Dataset<Row> runnable(Dataset<Row> job) {
    return new QueryCompiler(name == null ? Map.of() : Map.of("application", name)).runnable(job);
  }

  private void requireUnsignedAllowed() {
    if (!unsigned) {
      throw RowResults.unsigned();
    }
  }
}
