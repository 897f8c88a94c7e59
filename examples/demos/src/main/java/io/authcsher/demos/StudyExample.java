package io.authcsher.demos;

import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.Output;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "study",
    description =
        "Let a researcher query two hospitals' records under their rules, with every party as a"
            + " process of its own, over TLS.")
final class StudyExample extends Subcommand implements Callable<Integer> {
  private static final String APPLICATION = "research";
  private static final List<String> TABLES = List.of("patients", "visits");
  private static final int OLD = 50;
  private static final String COHORT =
      """
      SELECT ward, count(*) AS visits, sum(cost) AS cost
      FROM patients p JOIN visits v USING (patient)
      WHERE age >= %s%s
      GROUP BY ward ORDER BY ward\
      """;
  private static final String OF_ONE =
      COHORT.formatted(OLD, " AND p.hospital = 'harbour' AND v.hospital = 'harbour'");
  private static final String OF_BOTH = COHORT.formatted(OLD, "");
  private static final String PRIVATE =
      "--rule private --epsilon 1.5 --person patient --person-records " + StudyData.MOST_VISITS;

  /**
   * The noise passes its 95% interval once in 20 times, and eight times that once in 20^8. So a
   * right answer of four numbers fails the check about once in six billion runs.
   */
  private static final int INTERVALS = 8;

  private final StudyData harbour = StudyData.of("harbour");
  private final StudyData hillside = StudyData.of("hillside");

  @Override
  public Integer call() throws IOException {
    try (Sandbox box = new Sandbox()) {
      startParties(box);
      store(box, harbour, "--rule aggregates");
      store(box, hillside, PRIVATE);
      say(
          "3. Two hospitals stored %s patients each, and their visits. Ages and costs are"
              + " protected.%n   Each chose a rule for the researcher:%n%n%s",
          StudyData.PATIENTS, box.run(APPLICATION, "sql", "SHOW TABLES"));
      say("4. Harbour alone releases large groups exactly. No one sees who is over %s.", OLD - 1);
      requireRight(ask(box, OF_ONE), List.of(harbour), false);
      say("5. With Hillside's records the answer has noise, and spends some of its budget.");
      requireRight(ask(box, OF_BOTH, "--epsilon", "1"), List.of(harbour, hillside), true);
      say("6. SELECT * FROM patients is refused:%n%s", refusalOf(box, "SELECT * FROM patients"));
      say(
          "7. Asking again would average the noise away, but the budget has run out:%n%s",
          refusalOf(box, OF_BOTH, "--epsilon", "1"));
      say(
          "8. Hillside looks at who asked what of its patients:%n%n%s",
          box.run(hillside.hospital(), "queries", "patients"));
      say("The exact answer equals the plain data's, and the noised one is as near as it claims.");
    }
    return 0;
  }

  private void startParties(Sandbox box) throws IOException {
    String lake = "lake=" + box.file("lake");
    box.run(
        "authority",
        "init",
        "--role",
        "authority",
        "--set",
        "passphrase.file=" + box.newPassphrase());
    String authority = box.serveBriefly(Service.AUTHORITY, "authority").url();
    box.enrol(authority, "keeper", "keeper", lake);
    String keeper = box.serveBriefly(Service.KEEPER, "keeper").url();
    box.enrol(authority, "consumer", "spark", lake, "keeper=" + keeper);
    String consumer = box.serveBriefly(Service.CONSUMER, "spark").url();
    say(
        "1. The key authority is at %s, the keeper at %s, and the consumer at %s.",
        authority, keeper, consumer);
    box.enrol(authority, "application", APPLICATION, "consumer=" + consumer);
    box.run(APPLICATION, "init", "--application", APPLICATION, "--depth", "0");
    for (StudyData data : List.of(harbour, hillside)) {
      box.enrol(authority, "producer", data.hospital(), lake);
    }
    say("2. A researcher is enrolled, and has only its keys and two addresses.");
  }

  /**
   * The noise grows with what one person could add, so tight bounds keep it small. A bucket's edge
   * spares the filter a comparison, and hides as much.
   */
  private void store(Sandbox box, StudyData data, String rule) throws IOException {
    String hospital = data.hospital();
    if (!data.equals(harbour)) {
      TABLES.forEach(table -> box.run(harbour.hospital(), "grant", "--writer", hospital, table));
    }
    put(
        box,
        hospital,
        data.writePatients(box.file(hospital + "-patients.csv")),
        "patients --clear patient,ward --option buckets.age=" + OLD);
    put(
        box,
        hospital,
        data.writeVisits(box.file(hospital + "-visits.csv")),
        "visits --clear patient --option bounds.cost=0.." + StudyData.HIGHEST_COST);
    for (String table : TABLES) {
      box.run(hospital, String.join(" ", "grant", APPLICATION, table, rule).split(" "));
    }
  }

  private static void put(Sandbox box, String hospital, Path file, String words) {
    String[] rest = (words + " --append --option partitionBy=hospital").split(" ");
    box.run(hospital, join(List.of("put", file.toString()), rest));
  }

  private List<CSVRecord> ask(Sandbox box, String sql, String... options) throws IOException {
    say("%n%s", sql.indent(3));
    Sandbox.Outcome outcome =
        box.expect(0, APPLICATION, join(List.of("sql", sql, "--format", "csv"), options));
    try (CSVParser csv =
        CSVFormat.DEFAULT.builder().setHeader().get().parse(new StringReader(outcome.out()))) {
      List<CSVRecord> rows = csv.getRecords();
      List<@Nullable Object[]> cells = new ArrayList<>();
      rows.forEach(row -> cells.add(row.stream().map(StudyExample::valueOf).toArray()));
      Output.TABLE.print(out(), csv.getHeaderNames(), cells);
      say("%s", outcome.err());
      return rows;
    }
  }

  private static String refusalOf(Sandbox box, String sql, String... options) {
    return box.expect(ExitStatus.DENIED, APPLICATION, join(List.of("sql", sql), options))
        .err()
        .indent(3);
  }

  private static void requireRight(List<CSVRecord> rows, List<StudyData> asked, boolean noised) {
    require(rows.stream().map(row -> row.get("ward")).toList().equals(StudyData.WARDS));
    for (CSVRecord row : rows) {
      LongSummaryStatistics plain =
          asked.stream()
              .flatMap(data -> data.patients().stream())
              .filter(patient -> patient.age() >= OLD && patient.ward().equals(row.get("ward")))
              .flatMap(patient -> patient.costs().stream())
              .mapToLong(cost -> cost)
              .summaryStatistics();
      requireNear(row, "visits", plain.getCount(), noised);
      requireNear(row, "cost", plain.getSum(), noised);
    }
  }

  private static void requireNear(CSVRecord row, String column, long plain, boolean noised) {
    require(row.isMapped(column + "_error") == noised);
    double error = noised ? Double.parseDouble(row.get(column + "_error")) : 0;
    // An interval that is wide enough to hold any answer would prove nothing.
    require(!noised || (error > 0 && INTERVALS * error < plain));
    require(Math.abs(Double.parseDouble(row.get(column)) - plain) <= INTERVALS * error);
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new AuthCsherException(
          "The answer does not match the plain data. This is a defect in authcsher: please report"
              + " it.");
    }
  }

  private static Object valueOf(String cell) {
    return cell.matches("-?[\\d.]+") ? new BigDecimal(cell) : cell;
  }

  private static String[] join(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }
}
