package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.LocalSpark.SPARK;
import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.query.plan.Expression.Column;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.compile.cut.Normalised;
import io.authcsher.spark.internal.session.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.util.Try;

/** Takes the examples of every function in Spark's registry through a remainder's bytes. */
class BuiltInFunctionsTest {
  /** The functions that no remainder has, by the reason. docs/reference/sql.md lists them too. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "calls a method by its name",
          "java_method reflect try_reflect",
          "draws a random IV, unless it has the mode ECB or is given one",
          "aes_encrypt",
          "is not deterministic",
          "rand randn random randstr shuffle uniform uuid monotonically_increasing_id"
              + " spark_partition_id input_file_name input_file_block_start"
              + " input_file_block_length",
          "would tell of the application's session",
          "current_catalog current_database current_schema current_user session_user user"
              + " version",
          "parses XML with a DTD, which may be fetched",
          "xpath xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number"
              + " xpath_short xpath_string",
          "is in a jar that Spark does not ship",
          "from_avro to_avro schema_of_avro from_protobuf to_protobuf",
          "needs a column's metadata",
          "session_window");

  private static final Pattern EXAMPLE =
      Pattern.compile("(?ims)^\\s*> ((?:SELECT|WITH)\\b.*?);\\s*$");
  private static final SparkSession SESSION = SPARK.newSession();

  @Test
  void eachIsAdmittedOrRefusedForAReason() {
    Map<String, String> refusals = new TreeMap<>();
    examples()
        .forEach(
            (function, queries) -> {
              try {
                queries.forEach(example -> carried(example, new ArrayList<>()));
              } catch (Refusal refusal) {
                refusals.put(function, refusal.getMessage());
              }
              if (queries.isEmpty()) {
                refusals.put(function, "no example analyses");
              }
            });
    REFUSED.values().stream()
        .flatMap(names -> Stream.of(names.split(" ")))
        .forEach(name -> assertThat(refusals.remove(name)).as("refusal of " + name).isNotNull());
    assertThat(refusals).isEmpty();
  }

  /** It leaves out the examples that fail, or that read the clock. */
  @Test
  @Tag("slow")
  void eachGivesSparksRows() {
    List<String> refused = List.of(String.join(" ", REFUSED.values()).split(" "));
    List<Dataset<Row>> repeatable =
        examples().entrySet().stream()
            .filter(function -> !refused.contains(function.getKey()))
            .flatMap(function -> function.getValue().stream())
            .filter(
                example ->
                    !example
                        .queryExecution()
                        .analyzed()
                        .containsPattern(TreePattern.CURRENT_LIKE()))
            .filter(
                example ->
                    Plans.nodesOf(example.queryExecution().analyzed())
                        .noneMatch(BuiltInFunctionsTest::isStoodInFor))
            .filter(example -> Try.apply(example::collectAsList).isSuccess())
            .toList();

    assertThat(repeatable).hasSizeGreaterThan(700).allSatisfy(BuiltInFunctionsTest::assertSameRows);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT max(t COLLATE UTF8_LCASE), count(DISTINCT t COLLATE UTF8_LCASE) FROM VALUES 'a',"
            + " 'A', 'B' v(t) WHERE t <> 'A' OR t = 'a' COLLATE UNICODE_CI",
        "SELECT from_csv(t, 'a INT, b DATE', map('sep', ';', 'dateFormat', 'd/M/y')),"
            + " format_string('%s!', t), parse_json(left(t, 1)) FROM VALUES '1;2/3/2004' v(t)",
        "SELECT t COLLATE UTF8_LCASE FROM VALUES 'b', NULL, 'a' v(t) ORDER BY nvl(t, 'c') DESC"
            + " LIMIT 1 + 1"
      })
  void collationsOptionsAndVariantsTravel(String sql) {
    assertSameRows(SESSION.sql(sql));
  }

  @Test
  void noOptionThatNamesAClassOrAFileTravels() {
    String sql = "SELECT from_json('{}', 'a INT', map('%s', 'x'))";
    assertThatThrownBy(() -> carried(SESSION.sql(sql.formatted("compression")), new ArrayList<>()))
        .isInstanceOf(Refusal.class);

    String honest =
        new String(
            carried(SESSION.sql(sql.formatted("ignoreNullFields")), new ArrayList<>()).toBytes(),
            ISO_8859_1);
    byte[] forged =
        honest.replace("\20ignoreNullFields", "\24rowValidationXSDPath").getBytes(ISO_8859_1);
    assertThatThrownBy(() -> SparkRemainder.fromBytes(forged)).hasMessageContaining("damaged");
  }

  private static void assertSameRows(Dataset<Row> example) {
    List<List<InternalRow>> inputs = new ArrayList<>();
    SparkRemainder read = carried(example, inputs);
    LogicalPlan plan =
        Plans.rewrite(
            read.plan(),
            node ->
                node instanceof CTERelationRef
                    ? LocalSteps.relationOf(
                        outputOf(node), inputs.get(SparkRemainder.numberOf(node)))
                    : node);

    assertThat(
            textOf(
                Trees.frameOf(
                    read.semantics().within(() -> LocalSteps.fold(plan, Long.MAX_VALUE)), example)))
        .as(example.queryExecution().logical().toString())
        .containsExactlyInAnyOrderElementsOf(textOf(example));
  }

  private static List<String> textOf(Dataset<Row> rows) {
    String[] names =
        IntStream.range(0, rows.columns().length).mapToObj(at -> "c" + at).toArray(String[]::new);
    return rows.toDF(names).selectExpr("string(struct(*))").collectAsList().stream()
        .map(Row::mkString)
        .toList();
  }

  /** Returns the example as an application reads it, and adds the rows of each of its leaves. */
  private static SparkRemainder carried(Dataset<Row> example, List<List<InternalRow>> inputs) {
    List<Relation.Opened> leaves = new ArrayList<>();
    UnaryOperator<LogicalPlan> leafFor =
        rows -> {
          List<Attribute> columns = isStoodInFor(rows) ? List.of() : outputOf(rows);
          inputs.add(
              rows instanceof LocalRelation
                  ? LocalSteps.rowsOf(rows)
                  : List.of(InternalRow.empty()));
          leaves.add(
              new Relation.Opened(
                  0,
                  0,
                  columns.stream().map(column -> new Column(0, "", typeOf(column), true)).toList(),
                  List.of(),
                  false));
          LogicalPlan leaf = SparkRemainder.leaf(leaves.size() - 1, columns);
          return isStoodInFor(rows)
              ? Nodes.project(
                  outputOf(rows).stream()
                      .map(column -> Nodes.aliasAs(new Literal(null, column.dataType()), column))
                      .toList(),
                  leaf)
              : leaf;
        };
    return Sessions.within(
        SESSION,
        () -> {
          LogicalPlan plan =
              Plans.rewrite(
                  Normalised.of(example.queryExecution().analyzed()),
                  node -> Trees.childrenOf(node).isEmpty() ? leafFor.apply(node) : node);
          return SparkRemainder.fromBytes(
              SparkRemainder.of(
                      plan,
                      Arrays.stream(example.columns())
                          .map(name -> new SparkRemainder.Output(name, SparkRemainder.Role.PLAIN))
                          .toList(),
                      leaves)
                  .toBytes());
        });
  }

  /** Returns true for rows that no part could hold, whose columns are replaced by NULLs. */
  private static boolean isStoodInFor(LogicalPlan node) {
    return node instanceof Range
        || (node instanceof LocalRelation
            && outputOf(node).stream().anyMatch(column -> typeOf(column).equals(Type.OTHER)));
  }

  private static Type typeOf(Attribute column) {
    return CatalystTypes.fromSpark(column.dataType());
  }

  /** Leaves out the examples that need a table or a setting, and so do not analyse here. */
  private static Map<String, List<Dataset<Row>>> examples() {
    Map<String, List<Dataset<Row>>> examples = new TreeMap<>();
    FunctionRegistry registry = FunctionRegistry.builtin();
    for (FunctionIdentifier function :
        Trees.parts(registry, "listFunction", FunctionIdentifier.class)) {
      String given = registry.lookupFunction(function).get().getExamples();
      // The names of types are casts, and have no example.
      String text = given.isBlank() ? "> SELECT %s(NULL);".formatted(function.funcName()) : given;
      List<Dataset<Row>> own = new ArrayList<>();
      EXAMPLE
          .matcher(text)
          .results()
          .forEach(example -> Try.apply(() -> SESSION.sql(example.group(1))).foreach(own::add));
      examples.put(function.funcName(), own);
    }
    assertThat(examples).hasSizeGreaterThan(400);
    return examples;
  }
}
