package io.authcsher.spark;

import io.authcsher.spark.internal.answer.ProtectedQueries;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.catalog.DescribeHistory;
import io.authcsher.spark.internal.catalog.SchemaMerging;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/**
 * The value of {@code spark.sql.extensions}. In a process that has an application's keys, Spark
 * then gives verified answers to queries of protected columns. It also adds {@code DESCRIBE
 * HISTORY}, and lets a write to a catalog table take the option {@code mergeSchema}.
 */
public final class AuthCsherExtensions implements SparkSessionExtensionsProvider {
  /** Spark makes one when it builds a session. */
  public AuthCsherExtensions() {}

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectResolutionRule(DescribeHistory::new);
    extensions.injectResolutionRule(SchemaMerging::new);
    extensions.injectResolutionRule(BareNames::ruleFor);
    extensions.injectPlanNormalizationRule(
        session ->
            new ProtectedQueries(
                session, (application, job) -> Application.named(application).open(job)));
    return BoxedUnit.UNIT;
  }
}
