package io.authcsher.lake.internal.protocol.asking;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The messages between the consumer's service and its Spark driver. Each is a line of JSON on the
 * driver's standard input or output. The two are processes of one release on one machine.
 */
public final class DriverMessages {
  public static final String MAIN_CLASS = "io.authcsher.cli.driver.Driver";

  /** The driver answers its setup with this line once Spark has started. */
  public static final String READY = "ready";

  /**
   * The first line that the driver reads.
   *
   * @param overrides the settings that override the home's own
   * @param scratchBytes the most that a query's tasks may shuffle, spill and return
   */
  public record Setup(
      String home,
      Map<String, String> overrides,
      Map<String, String> spark,
      int nesting,
      long scratchBytes) {}

  /**
   * Starts a run, or stops it if there is no work.
   *
   * @param run names one attempt at a query
   */
  public record Order(UUID run, @Nullable Work work) {}

  /** A query to run, whose result goes to the folder. */
  public record Work(String application, Submission query, UUID charge, String folder) {}

  /**
   * Any state but "running" is a run's last, and means that it no longer takes any of Spark's
   * cores.
   *
   * @param outage true for a failure that may pass by itself
   */
  public record Report(UUID run, QueryStatus status, boolean outage) {}

  private DriverMessages() {}
}
