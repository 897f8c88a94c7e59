package io.authcsher.cli.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.home.GrantedTables;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.spark.internal.catalyst.Trees;
import io.authcsher.spark.internal.rules.Origins;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlGuardTest {
  private static final String MARK = "authcsher.guard.mark";

  @TempDir static Path folder;
  static SparkSession spark;
  static Wiring wiring;

  @BeforeAll
  static void start() throws IOException {
    Home home = Home.init(folder.resolve("home"));
    for (String table : List.of("visits", "secrets")) {
      home.producer()
          .write(
              table,
              List.of(
                  new Field("id", ValueType.INT),
                  new Field("ward", ValueType.STRING),
                  new Field("cost", ValueType.INT)),
              WriteMode.APPEND,
              Map.of("clear", "id,ward"),
              List.<Object[]>of(new Object[] {1, "east", 7}));
    }
    home.producer().grantsOnAllTables().revokeReading("default");
    home.producer().grants("visits").allowReading("default");
    Files.writeString(folder.resolve("plain.csv"), "a\n1\n");
    Settings settings = Settings.of(folder.resolve("home"));
    wiring = new Wiring(settings);
    spark = LocalSession.builder(settings, "1").config("spark.sql.extensions", "").getOrCreate();
  }

  @AfterAll
  static void stop() {
    try {
      assertThat(spark.sparkContext().statusTracker().getJobIdsForGroup(null)).isEmpty();
    } finally {
      spark.stop();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "  SELECT ward, sum(cost), count(*) FILTER (WHERE cost > 3) FROM VISITS GROUP BY ALL HAVING"
            + " avg(cost) > 1 ORDER BY 1 DESC LIMIT 5 OFFSET 1; -- why",
        "WITH secrets AS (SELECT * FROM visits) SELECT DISTINCT s.* EXCEPT (cost) FROM secrets s"
            + " JOIN visits v USING (id)",
        "SELECT id FROM visits v WHERE EXISTS (SELECT 1 FROM visits w WHERE w.id = v.id) AND id IN"
            + " (SELECT id FROM visits) AND cost > (SELECT avg(cost) FROM visits)",
        "SELECT id FROM visits UNION SELECT 1 EXCEPT SELECT 2 INTERSECT ALL SELECT * FROM VALUES"
            + " (3), (4) AS v(x)",
        "SELECT ward, grouping(ward), rank() OVER w, sum(sum(cost)) OVER (ORDER BY ward ROWS 1"
            + " PRECEDING) FROM visits GROUP BY CUBE (ward, id) WINDOW w AS (ORDER BY ward)",
        "SELECT nvl(nullif(id, 0), 1), id BETWEEN 1 AND 2, CASE WHEN ward ILIKE 'e%' THEN"
            + " lpad(ward, 9) END, try_divide(cost, id), try_cast(ward AS int), ceil(cost / 2),"
            + " left(ward, 1), ward || '${env:HOME}' FROM visits",
        "SELECT extract(year FROM current_date), date_part('day', now() - INTERVAL 1 DAY),"
            + " to_date(ward), DATE '2020-01-01' + id, try_to_timestamp(ward), trim(BOTH 'e' FROM"
            + " ward), ward COLLATE UTF8_LCASE FROM visits",
        "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY cost), median(cost), stddev(cost),"
            + " try_sum(cost), corr(cost, id), count(DISTINCT ward) FROM visits GROUP BY ROLLUP"
            + " (ward)",
        "SELECT n, transform(array(id), x -> x + 1)[0], named_struct('a', id).a FROM visits LATERAL"
            + " VIEW OUTER explode(array(1, 2)) AS n",
        "SELECT * FROM visits PIVOT (sum(cost) FOR ward IN ('east', 'west'))",
        "SELECT * FROM visits UNPIVOT (n FOR what IN (id, cost)), LATERAL (SELECT n + 1)",
      })
  void aQueryOfGrantedTablesPassesWithItsExactText(String sql) {
    assertThat(Origins.textOf(guard().admit(sql))).isEqualTo(sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          SET spark.authcsher.home=/elsewhere => SetCommand
          RESET => ResetCommand
          USE default => SetCatalogAndNamespace
          DECLARE x = 1 => CreateVariable
          DROP TABLE visits => DropTable
          CREATE TABLE t USING csv LOCATION 'FOLDER/made' AS SELECT 1 => CreateTableAsSelect
          CREATE TEMPORARY VIEW v AS SELECT 1 => CreateView
          CREATE TEMPORARY FUNCTION f AS 'java.lang.String' => CreateFunction
          CACHE TABLE visits => CacheTable
          ADD JAR 'FOLDER/plain.csv' => AddJars
          SHOW TABLES => ShowTables
          DESCRIBE visits => DescribeRelation
          EXPLAIN SELECT * FROM secrets => ExplainCommand
          DELETE FROM visits => DeleteFromTable
          WITH w AS (SELECT * FROM visits) INSERT INTO visits SELECT * FROM w => InsertIntoStatement
          FROM visits INSERT INTO visits SELECT * INSERT INTO visits SELECT * => InsertIntoStatement
          INSERT OVERWRITE DIRECTORY 'FOLDER/made' USING csv SELECT 1 => InsertIntoDir
          EXECUTE IMMEDIATE 'DROP TABLE visits' => ExecuteImmediate
          BEGIN DROP TABLE visits; END => not a script
          SELECT 1; DROP TABLE visits => PARSE_SYNTAX_ERROR
          FROM visits |> SELECT id => Operator pipe
          SELECT TRANSFORM (id) USING 'touch FOLDER/made' FROM visits => ScriptTransformation
          SELECT * FROM csv.`FOLDER/plain.csv` => has no table
          SELECT * FROM `FOLDER/home/lake/visits` => has no table
          SELECT * FROM authcsher.`FOLDER/home/lake/secrets` => has no table
          SELECT * FROM `../lake/secrets` => has no table
          SELECT * FROM spark_catalog.default.secrets => has no table
          SELECT * FROM visits.history => has no table
          TABLE secrets => has no table
          SELECT (SELECT max(id) FROM secrets) => has no table
          WITH unused AS (SELECT * FROM secrets) SELECT 1 => has no table
          WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets => has no table
          SELECT * FROM (WITH secrets AS (SELECT 1) SELECT * FROM secrets), secrets => has no table
          SELECT rank() OVER w FROM visits WINDOW w AS (ORDER BY (SELECT max(id) FROM secrets)) => has no table
          SELECT * FROM VALUES ((SELECT max(id) FROM secrets)) => has no table
          SELECT * FROM IDENTIFIER('sec' || 'rets') => UnresolvedIdentifier
          SELECT IDENTIFIER('reflect')(MARKING) => UnresolvedIdentifier
          SELECT * FROM visits WITH (view = 'sums') => takes no options
          SELECT * FROM visits VERSION AS OF 0 => RelationTimeTravel
          SELECT * FROM visits TIMESTAMP AS OF reflect(MARKING) => RelationTimeTravel
          SELECT /*+ REPARTITION(1000000) */ id FROM visits => UnresolvedHint
          SELECT id FROM visits DISTRIBUTE BY id => RepartitionByExpression
          SELECT id FROM visits TABLESAMPLE (1 PERCENT) => Sample
          SELECT * FROM range(1000000000000) => TableValuedFunction
          SELECT __authcsher_file FROM visits => does not run
          SELECT :name => Parameter
          SELECT current_user => CurrentUser
          SELECT session_user FROM visits => CurrentUser
          SELECT reflect(MARKING) => no function
          SELECT * FROM VALUES (java_method(MARKING)) => no function
          SELECT 1 LIMIT length(try_reflect(MARKING)) => no function
          SELECT 1 FROM visits LATERAL VIEW stack(2000000000, 1) AS x => no function
          SELECT system.builtin.abs(1) => no function
          SELECT he_sum(cost) FROM visits => no function
          SELECT input_file_name() FROM visits => no function
          SELECT version() => no function
          SELECT xpath_string('<a/>', 'a') => no function
          SELECT from_xml('<a/>', 'a INT', map('rowValidationXSDPath', 'FOLDER/plain.csv')) => no function
          SELECT raise_error(ward) FROM visits => no function
          SELECT assert_true(id = 0, ward) FROM visits => no function
          SELECT repeat('x', 2000000000) => no function
          SELECT sequence(1, 2000000000) => no function
          SELECT printf('%2000000000d', 1) => no function
          SELECT RPAD('x', 1001) => at most 1000
          SELECT lpad('x', id) FROM visits => at most 1000
          SELECT 1 FROM visits GROUP BY CUBE (id, id, id, id, id, id, id, id, id, id, id) => at most 10 columns
          SELECT 1 FROM visits GROUP BY CUBE (id, id, id, id, id, id), CUBE (id, id, id, id, id) => at most 1024 grouping sets
          SELECT 1 FROM visits GROUP BY GROUPING SETS (CUBE /**/ (a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,w,x,y,z)) => at most 10 columns
          """)
  void anythingElseIsRefusedBeforeItHasAnEffect(String sql, String reason) {
    String attempt =
        sql.replace("FOLDER", folder.toString())
            .replace("MARKING", "'java.lang.System', 'setProperty', '" + MARK + "', 'set'");
    assertThatThrownBy(() -> guard().admit(attempt))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(reason);
    assertThat(System.getProperty(MARK)).isNull();
    assertThat(folder.resolve("made")).doesNotExist();
    assertThat(wiring.lake().registry().requireHead(wiring.locate("visits")).version()).isZero();
  }

  @Test
  void everyFunctionThatIsOfferedComesToAnAllowedPlan() {
    SqlGuard guard = guard();
    FunctionRegistry functions = guard.session().sessionState().functionRegistry();
    Pattern example = Pattern.compile("> (SELECT .*);");
    List<String> queries =
        Trees.parts(functions, "listFunction", FunctionIdentifier.class).stream()
            .flatMap(
                name ->
                    example
                        .matcher(functions.lookupFunction(name).get().getExamples())
                        .results()
                        .limit(1))
            .map(found -> found.group(1))
            .toList();
    assertThat(queries).hasSizeGreaterThan(300);
    assertThat(queries.stream().map(sql -> sql + ": " + catchThrowable(() -> guard.admit(sql))))
        .filteredOn(outcome -> !outcome.endsWith(": null") && !outcome.contains("has no function"))
        .isEmpty();
  }

  @Test
  void variablesOfTheEnvironmentStayText() {
    assertThat(guard().admit("SELECT '${system:java.home}'").columns())
        .containsExactly("${system:java.home}");
  }

  @Test
  void anUngrantedTableLooksLikeAMissingOne() {
    assertThat(refusalOf("SELECT cots FROM secrets").replace("secrets", "nothing"))
        .isEqualTo(refusalOf("SELECT cots FROM nothing"));
    assertThat(refusalOf("SELECT cots FROM visits"))
        .contains("UNRESOLVED_COLUMN", "cots")
        .doesNotContain("cost", "ward");
  }

  @Test
  void aShortTextCannotGrowIntoAHugePlan() {
    assertThat(refusalOf("SELECT " + "(".repeat(65) + "1" + ")".repeat(65)))
        .contains("64 brackets");
    assertThat(refusalOf("SELECT 1" + " + 1".repeat(600))).contains("512 operators");
    assertThat(refusalOf("SELECT " + "NOT ".repeat(16_000) + "true"))
        .containsAnyOf("too deeply", "TOO_COMPLEX", "512 operators");
    String chain =
        IntStream.range(1, 40)
            .mapToObj(
                n -> "w%s AS (SELECT * FROM w%s UNION ALL SELECT * FROM w%<s)".formatted(n, n - 1))
            .collect(Collectors.joining(", ", "WITH w0 AS (SELECT 1), ", " SELECT * FROM w39"));
    assertThat(refusalOf(chain)).contains("written out");
    assertThat(guard().admit("SELECT '" + "(".repeat(99) + "' AS text").columns())
        .containsExactly("text");
  }

  @Test
  void theSharedSessionKeepsItsFunctions() {
    guard();
    assertThat(spark.catalog().functionExists("repeat")).isTrue();
  }

  @Test
  void ourOwnMessagesLoseTheirPathsAndBuckets() {
    SqlGuard guard = guard();
    guard.admit("SELECT 1 FROM visits");
    String message =
        "No grant for '%s' or 'lake/visits' (s3://bucket/key or /var/lib/x or '/a b/c'), and a / b stays."
            .formatted(wiring.locate("visits"));
    assertThat(
            Complaints.of(
                new RuntimeException("east", new DeniedException(message)), guard.tables()))
        .isEqualTo(
            new QueryFailure(
                QueryFailure.Kind.DENIED,
                "No grant for 'visits' or 'visits' (... or ... or '...'), and a / b stays."));
    assertThat(Complaints.of(new IllegalStateException("east"), List.of()).message())
        .doesNotContain("east");
  }

  private static String refusalOf(String sql) {
    Throwable refusal = catchThrowable(() -> guard().admit(sql));
    assertThat(refusal).isInstanceOf(InvalidInputException.class);
    return refusal.getMessage();
  }

  private static SqlGuard guard() {
    return new SqlGuard(spark, new GrantedTables(wiring, "default"), 64);
  }
}
