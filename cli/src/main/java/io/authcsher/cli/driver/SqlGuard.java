package io.authcsher.cli.driver;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.GrantedTables;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.read.TableLeaf;
import io.authcsher.spark.internal.rules.Origins;
import io.authcsher.spark.internal.session.Sessions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.CTESubstitution;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedGenerator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.exceptions.SqlScriptingException;

/**
 * Turns one application's SQL into a frame, if it is a query of its granted tables with allowed
 * functions. The analysed plan decides. But Spark runs commands, reads files and evaluates
 * constants while it analyses, so the parsed plan has to pass a list of its own before that.
 */
final class SqlGuard {
  /** The parser would otherwise paste in variables of the environment, and evaluate constants. */
  private static final Map<String, String> SETTINGS =
      Map.of(
          "spark.sql.variable.substitute", "false",
          "spark.sql.parser.eagerEvalOfUnresolvedInlineTable", "false",
          "spark.sql.scripting.enabled", "false",
          "spark.sql.operatorPipeSyntaxEnabled", "false",
          "spark.sql.parser.quotedRegexColumnNames", "false");

  private static final int NODES_PER_BRACKET = 8;

  private final SparkSession session;
  private final GrantedTables tables;
  private final int nesting;
  private final Map<String, Optional<GrantedTables.Found>> named = new HashMap<>();

  /** Makes a session of its own, which shares no setting, view or function with another query. */
  SqlGuard(SparkSession shared, GrantedTables tables, int nesting) {
    this.session = shared.newSession();
    this.tables = tables;
    this.nesting = nesting;
    SETTINGS.forEach(session.conf()::set);
    session.conf().set("spark.sql.runSQLOnFiles", "false");
    // A task that is slow to notice its cancellation would cost a restart of Spark.
    session.conf().set("spark.sql.parquet.enableVectorizedReader", "false");
    FunctionRegistry functions = session.sessionState().functionRegistry();
    for (FunctionIdentifier name :
        Trees.parts(functions, "listFunction", FunctionIdentifier.class)) {
      if (!Allowed.asFunction(functions.lookupFunction(name).get().getClassName())) {
        functions.dropFunction(name);
      }
    }
    session.sessionState().tableFunctionRegistry().clear();
  }

  SparkSession session() {
    return session;
  }

  /** Returns the granted tables that the SQL was found to name, even if it was refused. */
  Collection<GrantedTables.Found> tables() {
    return named.values().stream().flatMap(Optional::stream).distinct().toList();
  }

  /**
   * Checks the SQL and returns its frame, without running a job. The frame's origin will have
   * exactly that text.
   */
  Dataset<Row> admit(String sql) {
    QuerySize.requireShallow(sql, nesting);
    try {
      return Sessions.within(session, () -> analyse(sql));
    } catch (StackOverflowError e) {
      throw new InvalidInputException("The query is nested too deeply. Split it.");
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      if (e instanceof AnalysisException mistake) {
        throw new InvalidInputException(Complaints.ofMistake(mistake));
      }
      if (e instanceof SqlScriptingException) {
        throw new InvalidInputException(
            "The service runs a query, and not a script. Send one SELECT.");
      }
      throw e;
    }
  }

  private Dataset<Row> analyse(String sql) {
    LogicalPlan parsed = Trees.parse(session, sql);
    List<Object> nodes = PlanNodes.of(parsed, nesting * NODES_PER_BRACKET);
    try {
      nodes.forEach(this::requireAllowedWhenParsed);
      QuerySize.requireModest(nodes);
    } catch (InvalidInputException refusal) {
      relationsAmong(nodes).forEach(this::find);
      throw refusal;
    }

    // This binds the names of WITH queries, so that only those of tables are left.
    LogicalPlan bound = CTESubstitution.apply(parsed);
    List<UnresolvedRelation> relations = relationsAmong(PlanNodes.of(bound, Integer.MAX_VALUE));
    relations.forEach(this::find);
    relations.forEach(this::requireGranted);
    QuerySize.requireSmallWhenInlined(bound);

    Dataset<Row> frame = Trees.frameOf(parsed, session.emptyDataFrame());
    PlanNodes.of(frame.queryExecution().analyzed(), Integer.MAX_VALUE)
        .forEach(this::requireAllowedWhenAnalysed);
    return Origins.asSql(frame, sql);
  }

  private void requireAllowedWhenParsed(Object node) {
    if (!Allowed.whenParsed(node.getClass())) {
      throw notAllowed(node);
    }
    if (node instanceof UnresolvedFunction call) {
      requireFunction(Trees.parts(call, "nameParts", String.class));
    } else if (node instanceof UnresolvedGenerator call) {
      requireFunction(Trees.parts(call.name(), "nameParts", String.class));
    } else if (node instanceof UnresolvedRelation table && !table.options().isEmpty()) {
      throw new InvalidInputException("A table takes no options here. Leave its WITH clause out.");
    }
  }

  private void requireFunction(List<String> name) {
    if (name.size() > 1
        || !session
            .sessionState()
            .functionRegistry()
            .functionExists(new FunctionIdentifier(name.get(0)))) {
      throw new InvalidInputException(
          "The service has no function %s. Use Spark's built-in functions that compute on their operands alone."
              .formatted(quote(String.join(".", name))));
    }
  }

  private Optional<GrantedTables.Found> find(UnresolvedRelation table) {
    return table.multipartIdentifier().size() == 1
        ? named.computeIfAbsent(table.multipartIdentifier().head(), tables::find)
        : Optional.empty();
  }

  private void requireGranted(UnresolvedRelation table) {
    if (find(table).isEmpty()) {
      throw new InvalidInputException(
          "The application has no table %s. List its tables, or ask the table's producer for a grant."
              .formatted(quote(table.multipartIdentifier().mkString("."))));
    }
  }

  private void requireAllowedWhenAnalysed(Object node) {
    Optional<TableLeaf> leaf =
        node instanceof LogicalPlan plan ? TableLeaf.of(plan) : Optional.empty();
    if (leaf.isPresent() ? !isGranted(leaf.get()) : !Allowed.whenAnalysed(node.getClass())) {
      throw notAllowed(node);
    }
  }

  /**
   * A leaf with more columns than its table is refused, since a metadata column would name the
   * table's files.
   */
  private boolean isGranted(TableLeaf leaf) {
    return tables().stream().anyMatch(table -> table.location().equals(leaf.snapshot().location()))
        && leaf.plan().output().size() == leaf.snapshot().schema().ids().size();
  }

  private static List<UnresolvedRelation> relationsAmong(List<Object> nodes) {
    return nodes.stream()
        .filter(UnresolvedRelation.class::isInstance)
        .map(UnresolvedRelation.class::cast)
        .toList();
  }

  private static InvalidInputException notAllowed(Object node) {
    return new InvalidInputException(
        "The service does not run what Spark calls %s. Send one SELECT over the columns of granted tables."
            .formatted(quote(node.getClass().getSimpleName())));
  }
}
