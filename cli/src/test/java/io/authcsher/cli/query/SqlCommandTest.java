package io.authcsher.cli.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.Cli;
import io.authcsher.cli.Main;
import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.common.Output;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.query.RunIds;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.client.RemoteAsker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client of the query service, against a mock that sends real signed results. */
class SqlCommandTest {
  static final String TOTALS = "SELECT team, sum(net) AS net FROM pay GROUP BY team ORDER BY team";
  static final String CLEAR = "SELECT team, count(*) AS n FROM pay GROUP BY team ORDER BY team";
  static final String ANSWER = "team,net\nblue,3.00\nred,21.75\n";
  static final UUID EARLIER = UUID.randomUUID();

  static Cli cli;
  static Path home;
  static SparkSession spark;
  static Path earlier;
  MockConsumer service;

  @BeforeAll
  static void makeTable(@TempDir Path folder) throws IOException {
    cli = Cli.withHome(folder);
    home = folder.resolve("home");
    assertThat(
            cli.put("team,net\nred,10.50\nred,11.25\nblue,3\n", "pay", "--clear", "team").status())
        .isZero();
    spark = LocalSession.start(Settings.of(home));
    earlier = export(EARLIER, TOTALS);
  }

  @AfterAll
  static void stopSpark() {
    spark.stop();
  }

  @BeforeEach
  void startService() throws IOException {
    service = new MockConsumer(query -> export(query.id(), query.sql()));
  }

  @AfterEach
  void stopService() {
    service.close();
  }

  static Path export(UUID id, String sql) {
    Path folder = cli.folder().resolve(UUID.randomUUID().toString());
    return new RunIds(id, UUID.randomUUID())
        .run(
            () -> {
              Application.only().export(AuthCsher.sql(spark, sql), folder.toString());
              return folder;
            });
  }

  Cli.Result sql(String... arguments) {
    return cli.run(
        Stream.concat(
                Stream.of("sql", "--consumer", service.url(), "--format", "csv"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  @Test
  void anOutageIsWaitedOutAndOnlyThenIsTheResultForgotten() {
    // One call makes five attempts, each of which Java may send twice.
    service.drops.set(11);
    assertThat(sql(TOTALS + "; -- that's all", "--epsilon", "0.5", "--person-records", "2"))
        .isEqualTo(new Cli.Result(0, ANSWER, "Verified, and exact.\n"));
    Submission sent = service.submitted.get(0);
    assertThat(service.submitted).hasSize(1);
    assertThat(sent.options()).isEqualTo(Map.of("epsilon", "0.5", "personRecords", "2"));
    assertThat(service.calls)
        .endsWith("GET /v1/queries/" + sent.id() + "/result", "DELETE /v1/queries/" + sent.id());
  }

  @Test
  void anEarlierResultOfTheSameQueryIsRefused() {
    service.export = query -> earlier;
    assertIsRefused(sql(TOTALS));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {TOTALS, CLEAR})
  void theResultOfAnotherQueryUnderTheRightIdIsRefused(String other) {
    service.export = query -> export(query.id(), other);
    assertIsRefused(sql(TOTALS + " DESC"));
  }

  void assertIsRefused(Cli.Result result) {
    assertThat(result.status()).isEqualTo(ExitStatus.FAILED_CHECK);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("the result of another query");
  }

  @Test
  void aQueryIsResumedWithoutBeingSentAgain() {
    service.export = query -> earlier;
    assertThat(sql(TOTALS, "--resume", EARLIER.toString()).out()).isEqualTo(ANSWER);
    assertIsRefused(sql(CLEAR, "--resume", EARLIER.toString()));
    assertThat(service.submitted).isEmpty();
  }

  @Test
  void anAnswerThatCannotBeWrittenStaysAtTheService() {
    service.export = query -> earlier;
    PrintWriter closed = new PrintWriter(new StringWriter());
    closed.close();
    StringWriter err = new StringWriter();
    String[] arguments = {
      "sql", TOTALS, "--resume=" + EARLIER, "--consumer=" + service.url(), "--home=" + home
    };
    assertThat(Main.run(closed, new PrintWriter(err, true), arguments))
        .isEqualTo(ExitStatus.FAILURE);
    assertThat(err.toString()).contains("--resume " + EARLIER);
    assertThat(service.calls).noneMatch(call -> call.startsWith("DELETE"));
  }

  @ParameterizedTest
  @CsvSource({"FAILURE, 1", "INVALID, 2", "INTEGRITY, 3", "DENIED, 4"})
  void aFailureHasItsExitCode(QueryFailure.Kind kind, int code) {
    service.status = () -> QueryStatus.failed(kind, "No.");
    assertThat(sql(TOTALS)).isEqualTo(new Cli.Result(code, "", "authcsher: No.\n"));
  }

  @Test
  void noPartOfACellIsAFormula() throws IOException {
    StringWriter csv = new StringWriter();
    Object[] row = {"=a;b; @c", -1};
    Output.CSV.print(new PrintWriter(csv), List.of("x", "y;+1"), List.<Object[]>of(row));
    assertThat(csv.toString()).isEqualTo("x,y;'+1\n'=a;b;' @c,-1\n");
  }

  @Test
  void aFileHoldsOneQuery() throws IOException {
    Path file = cli.folder().resolve("query.sql");
    Files.writeString(file, "\uFEFF-- Zoë's\r\n" + CLEAR + ";\r\n", UTF_16LE);
    assertThat(sql("--file", file.toString()).out()).isEqualTo("team,n\nblue,1\nred,2\n");

    Files.writeString(file, "SELECT 'Zoë'", ISO_8859_1);
    assertIsBadInput(sql("--file", file.toString()), "not UTF-8");
    Files.writeString(file, " ".repeat(Submission.MAX_CHARACTERS + 1));
    assertIsBadInput(sql("--file", file.toString()), "65536 characters");
    assertIsBadInput(sql("SELECT 1; SELECT 2"), "2 statements");
    assertIsBadInput(sql("/* nothing */;"), "no statements");
    assertThat(service.submitted).hasSize(1);
  }

  static void assertIsBadInput(Cli.Result result, String reason) {
    assertThat(result.status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(result.err()).contains(reason);
  }

  @Test
  void theShellTakesManyLinesAndOutlivesErrors() throws IOException {
    Path history = Files.writeString(home.resolve(SqlShell.HISTORY), "");
    Files.setPosixFilePermissions(history, PosixFilePermissions.fromString("rw-r--r--"));
    String query = "SELECT\t'a;\n!!\\\\' AS x\nFROM pay WHERE team != 'red'";
    Cli.Result result =
        shell(
            """
            set format = csv; SET epsilon=0.25;
            SET epsilon = much;
            DESCRIBE nothing;
            show tables; desc PAY;
            explain SELECT 1;
            %s;
            exit
            SHOW TABLES;
            """
                .formatted(query),
            terminal -> {});
    assertThat(result.out())
        .isEqualTo(
            """
            table,producer,rule,budget_left
            pay,harbour,private,0.5
            column,type,protected
            team,string,false
            net,"decimal(4,2)",true
            Of SELECT 1
            ?[2Jnothing
            x
            "a;
            !!\\"
            """);
    assertThat(result.err()).contains("not 'much'", "No table 'nothing'");
    assertThat(service.submitted.get(1).sql()).isEqualTo(query);
    assertThat(service.submitted.get(1).options()).isEqualTo(Map.of("epsilon", "0.25"));
    assertThat(history).content().contains("DESCRIBE nothing;");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
        .isEqualTo("rw-------");
  }

  @Test
  void controlCCancelsTheQueryAndNotTheShell() throws IOException {
    Cli.Result result =
        shell(
            TOTALS + ";\nSHOW TABLES;\n",
            terminal ->
                service.status =
                    () -> {
                      terminal.raise(Terminal.Signal.INT);
                      return QueryStatus.running(0, 1);
                    });
    assertThat(result.err()).contains("The query was cancelled.");
    assertThat(result.out()).contains("harbour");
    assertThat(service.calls)
        .contains("POST /v1/queries/" + service.submitted.get(0).id() + "/cancel");
  }

  Cli.Result shell(String typed, Consumer<Terminal> before) throws IOException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    try (RemoteAsker asker =
            new RemoteAsker(Settings.of(home).with("consumer", service.url()), null);
        Terminal terminal =
            new DumbTerminal(
                new ByteArrayInputStream(typed.getBytes(UTF_8)), OutputStream.nullOutputStream())) {
      before.accept(terminal);
      PrintWriter notices = new PrintWriter(err, true);
      SqlSession session =
          new SqlSession(
              asker, new AnswerOptions(), new HashMap<>(), new PrintWriter(out), notices);
      new SqlShell(terminal, session, home, notices).run();
    }
    return new Cli.Result(0, out.toString(), err.toString());
  }
}
