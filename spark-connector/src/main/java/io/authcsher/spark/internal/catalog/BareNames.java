package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.session.Provider;
import io.authcsher.spark.internal.session.Sessions;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.CTESubstitution;
import org.apache.spark.sql.catalyst.analysis.RelationTimeTravel;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * Lets SQL name a table of the home's lake, or a path in backticks, in a session that has no
 * catalog of ours. Such a name is looked up in one that is added under the name {@code authcsher}.
 */
public final class BareNames {
  private static final String SETTING = "spark.sql.catalog." + Provider.NAME;

  private BareNames() {}

  public static Dataset<Row> analyse(SparkSession spark, String sql) {
    return Sessions.within(
        spark,
        () -> {
          LogicalPlan parsed = Trees.parse(spark, sql);
          if (Catalog.SESSION.equals(spark.catalog().currentCatalog())
              && new SessionCatalogs(spark).current() instanceof Catalog) {
            return spark.sql(sql);
          }
          // This binds the names of WITH queries, so that only those of tables are left.
          LogicalPlan plan = CTESubstitution.apply(parsed);
          LogicalPlan qualified = qualifyAll(spark, plan);
          return qualified.fastEquals(plan)
              ? spark.sql(sql)
              : Trees.frameOf(qualified, spark.emptyDataFrame());
        });
  }

  /** Returns the analyser's rule that does the same for the names which Spark did not find. */
  public static Rule<LogicalPlan> ruleFor(SparkSession spark) {
    return new Rule<>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        if (plan.resolved()) {
          return plan;
        }
        CatalogPlugin current = new SessionCatalogs(spark).current();
        return current instanceof Catalog || !current.name().equals(Catalog.SESSION)
            ? plan
            : plan.resolveOperatorsUp(Trees.planRule(node -> qualified(spark, node)));
      }
    };
  }

  private static LogicalPlan qualifyAll(SparkSession spark, LogicalPlan plan) {
    return Plans.rewrite(plan, node -> qualified(spark, node));
  }

  private static LogicalPlan qualified(SparkSession spark, LogicalPlan node) {
    return node instanceof RelationTimeTravel
        ? Trees.withFields(
            node, field -> field instanceof UnresolvedRelation name ? qualify(spark, name) : field)
        : node instanceof UnresolvedRelation name ? qualify(spark, name) : node;
  }

  private static LogicalPlan qualify(SparkSession spark, UnresolvedRelation relation) {
    List<String> parts = Trees.parts(relation, "multipartIdentifier", String.class);
    String name = parts.get(0);
    if (parts.size() > 1
        || (Kernel.isBareName(name) && spark.catalog().tableExists(Options.join(parts)))
        || new LakeNames(spark).find(Identifier.of(new String[0], name)).isEmpty()) {
      return relation;
    }
    if (spark.conf().getOption(SETTING).isEmpty()) {
      spark.conf().set(SETTING, "io.authcsher.spark.AuthCsherCatalog");
    }
    Object unqualified = Trees.part(relation, "multipartIdentifier", Object.class);
    return Trees.withFields(
        relation,
        field -> unqualified.equals(field) ? Trees.seqOf(List.of(Provider.NAME, name)) : field);
  }
}
