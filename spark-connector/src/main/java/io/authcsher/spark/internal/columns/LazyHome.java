package io.authcsher.spark.internal.columns;

import io.authcsher.lake.internal.common.store.S3aSettings;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.lake.internal.kernel.columns.Calculator;
import io.authcsher.spark.internal.session.S3aConf;
import io.authcsher.spark.internal.session.Sessions;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Tells a closure where to find the public keys, so that it need not carry any. A column belongs to
 * no session, so the home is that of whichever session runs it.
 */
final class LazyHome implements Serializable {
  private static final long serialVersionUID = 1;

  private final String workingFolder = Path.of("").toAbsolutePath().toString();
  private final String defaultHome = Settings.defaultFolder().toString();
  // These matter only for an authority's state on S3, and tasks do not get them from Spark.
  private final S3aSettings s3a = S3aConf.of(SparkSession.active());
  private transient @Nullable Settings known;
  private transient @Nullable Calculator calculator;

  Calculator calculator() {
    Settings settings =
        Sessions.settings(SQLConf.get(), Path.of(workingFolder), defaultHome).with(s3a);
    if (calculator == null || !settings.equals(known)) {
      known = settings;
      calculator = Kernel.of(settings).calculator();
    }
    return calculator;
  }
}
