package io.authcsher.lake.internal.kernel.query;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.Permission;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.scan.TableRead;
import io.authcsher.lake.internal.protocol.result.Contents;
import io.authcsher.lake.internal.protocol.result.ResultFile;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.RowPieces;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An application, as the consumer that computes for it sees it. Whatever is to reach the
 * application passes through here, so that the producers' grants and rules hold for it.
 */
public final class Recipient {
  private static final int MAX_TEXT = 1 << 16;

  private final Settings settings;
  private final TableReader consumer;
  private final Permission permission;

  /** Without a name, it is the only application that the consumer works for. */
  public Recipient(Settings settings, TableReader consumer, @Nullable String name) {
    this.settings = settings;
    this.consumer = consumer;
    this.permission = consumer.permission(name);
  }

  /**
   * Returns a query's text as an origin holds it. The hash tells apart two texts that differ only
   * in what is cut.
   */
  public static String shortened(String text) {
    return text.length() <= MAX_TEXT
        ? text
        : "%s...\nThe SHA-256 of the whole text is %s."
            .formatted(text.substring(0, MAX_TEXT), Sha256.hex(text.getBytes(UTF_8)));
  }

  public String name() {
    return permission.application();
  }

  /** Returns true if the application could be given those columns of those files now. */
  public boolean mayRead(TableRead read) {
    return permission.allows(read.table(), read.files(), read.columns());
  }

  /** Throws unless every producer of the reads has granted them. It logs nothing. */
  public void requireGrants(List<TableRead> reads) {
    TableRead.sourcesOf(reads).forEach(permission::requireGrants);
  }

  /** Logs for the producers of the reads that a query was refused, and returns the refusal. */
  public DeniedException refused(String query, List<TableRead> reads, DeniedException refusal) {
    return Clearance.of(permission, query, reads, "", null).refused(refusal);
  }

  /**
   * Returns the known rules together with those of the reads, or nothing if the reads bring no
   * further one.
   */
  public Optional<Rules> furtherRules(Rules known, List<TableRead> reads, Rules.Spending spending) {
    List<Asked.Use> uses = Clearance.usesOf(permission, reads);
    return uses.stream().allMatch(known::covers)
        ? Optional.empty()
        : Optional.of(known.with(uses, spending));
  }

  /** Returns a refusal that names the rules of the reads, and then the cause. */
  public DeniedException forbidden(List<TableRead> reads, String cause) {
    return permission.forbidden(Clearance.usesOf(permission, reads), cause);
  }

  /**
   * Clears one run of a query with the key authority, and chooses its primes and keys. It charges
   * no budget yet.
   *
   * @param foreseen what the engine's plans of all inputs read
   * @param inputs is asked only once the rules allow those reads, since it may start the engine's
   *     work
   */
  public PlannedQuery plan(
      PlannedQuery.Compiled query,
      List<TableRead> foreseen,
      Supplier<List<? extends QueryInput>> inputs) {
    return new QueryPlanner(settings, consumer, permission, query).plan(foreseen, inputs);
  }

  /** Returns the origin of a job that gives rows as they are, once the authority has logged it. */
  public Origin clearRows(String query, List<TableRead> reads) {
    Clearance clearance = Clearance.of(permission, query, reads, "It learns the job's rows.", null);
    Origin origin = clearance.origin(consumer.keys().signer().name(), query, reads, List.of());
    clearance.check(() -> permission.requireRecords(clearance.asked().uses()));
    clearance.release();
    return origin;
  }

  /** Signs such a job's rows. Its seals must stay until the pieces have been copied. */
  public SignedResult sign(Origin origin, ResultRows rows) {
    return RowPieces.of(consumer.keys().signer(), name(), origin, rows, consumer.seals());
  }

  /**
   * Checks that a folder holds no result yet, and returns the step that exports one of that run to
   * it.
   */
  public Consumer<SignedResult> exportTo(Store folder, RunIds run) {
    ResultFile file = new ResultFile(folder, consumer.registry());
    file.requireUnused();
    return pieces -> {
      Contents contents = Contents.of(pieces, consumer.registry());
      // A frame that was cached or stored may have outlived a grant.
      Origin origin = contents.head().origin();
      Permission now = consumer.permission(name());
      origin.sources().forEach(now::requireGrants);
      if (!origin.request().equals(run.id())) {
        origin.sources().forEach(source -> now.requireRecords(now.usesOf(source)));
      }
      file.write(consumer.keys().signer(), name(), contents);
    };
  }

  /**
   * Refuses a job that multiplies more often than its read allows, and names a key that would do.
   */
  public void refuseDepth(int depth) {
    String application = name();
    String key =
        consumer.registry().applications().keys(application).stream()
            .filter(info -> info.depth() >= depth)
            .findFirst()
            .map(
                info ->
                    "Its key %s, of ring 2^%s and depth %s, would do."
                        .formatted(info.id(), info.ringBits(), info.depth()))
            .orElse(
                "It first needs a key for that: authcsher init --application %s --depth %s"
                    .formatted(application, depth));
    throw new InvalidInputException(
        "The job needs a depth of %s, more than its read has. Set the read option 'depth' for application %s. %s"
            .formatted(depth, quote(application), key));
  }
}
