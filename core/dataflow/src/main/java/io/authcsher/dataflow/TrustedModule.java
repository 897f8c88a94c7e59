package io.authcsher.dataflow;

import io.authcsher.dataflow.internal.trusted.Checker;
import io.authcsher.dataflow.internal.trusted.HttpOracle;
import io.authcsher.dataflow.internal.trusted.Ledger;
import io.authcsher.dataflow.internal.trusted.Oracle;
import io.authcsher.lake.internal.common.store.Trust;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Connects a server to the owner's trusted module, which converts and compares only along the
 * approved dataflow.
 */
public final class TrustedModule {
  final Oracle oracle;

  private TrustedModule(Oracle oracle) {
    this.oracle = oracle;
  }

  /**
   * Returns the module that {@code authcsher serve trusted} runs at that URL. The file has the
   * certificates to trust, or is null for the JDK's.
   */
  public static TrustedModule at(String url, @Nullable Path trust) {
    return new TrustedModule(
        HttpOracle.at(url, new Trust(trust == null ? null : trust.toString())));
  }

  /**
   * Returns a module in this process, for tests. It separates nothing, and does not store which
   * inputs were run.
   */
  public static TrustedModule inProcess(DataflowKey key) {
    return new TrustedModule(new Checker(key.key.dataflow(), Ledger.inMemory()));
  }
}
