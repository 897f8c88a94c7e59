package io.authcsher.demos;

import io.authcsher.cli.common.ExitStatus;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(
    name = "clinics",
    description =
        "Run three producers, S3, a key authority, a keeper, a consumer and an application as"
            + " separate processes, over TLS.")
final class ClinicsExample extends Subcommand implements Callable<Integer> {
  private static final List<String> CLINICS = List.of("harbour", "hillside", "old-town");
  private static final int PATIENTS = 2000;
  private static final String TABLE = "patients";
  private static final String QUERY =
      "SELECT clinic, count(*) AS patients, avg(age) AS mean_age FROM patients GROUP BY clinic"
          + " ORDER BY clinic";
  private static final String RESULT = "s3://results/ages";

  private final Map<String, Double> plainAges = new TreeMap<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Sandbox box = new Sandbox()) {
      say(
          "1. S3 is at %s, and holds the tables, the seals and the key authority's state.",
          box.startS3("lake", "results", "authority"));
      box.run(
          "authority",
          "init",
          "--role",
          "authority",
          "--set",
          "state=s3://authority",
          "--set",
          "passphrase.file=" + box.newPassphrase());
      String authority = box.serve(Service.AUTHORITY, "authority", true).url();
      say("2. The key authority is at %s, with its keys under a passphrase.", authority);
      box.enrol(authority, "keeper", "keeper", "lake=s3://lake");
      String keeper = box.serve(Service.KEEPER, "keeper", true).url();
      say("3. The keeper is enrolled, and at %s.", keeper);
      box.enrol(
          authority,
          "consumer",
          "spark",
          "lake=s3://lake",
          "seals=s3://results/seals",
          "keeper=" + keeper);
      box.enrol(authority, "application", "research", "seals=s3://results/seals");
      box.run("research", "init", "--application", "research", "--depth", "0");
      say("4. A consumer and an application are enrolled. The application made its own HE key.");
      for (String clinic : CLINICS) {
        box.enrol(authority, "producer", clinic, "lake=s3://lake");
        store(box, clinic);
      }
      say(
          "5. Three clinics, each with its own keys, stored %s patients each in one table.",
          PATIENTS);
      CLINICS.subList(0, 2).forEach(clinic -> grant(box, clinic));
      say(
          "6. Two of them grant 'research' the column 'age'. The job is denied, not answered in"
              + " part:%n   %s",
          box.expect(ExitStatus.DENIED, "spark", "query", QUERY, "--export", RESULT).err().strip());
      grant(box, CLINICS.get(2));
      box.run("spark", "query", QUERY, "--export", RESULT);
      say(
          "7. With the third grant, Spark averages the ciphertexts and exports them. The"
              + " application opens:%n");
      say("%s", box.run("research", "open", RESULT));
      requireRight(box.run("research", "open", RESULT, "--format", "csv"));
      say("The verified averages match the plain data.");
    }
    return 0;
  }

  private void store(Sandbox box, String clinic) throws IOException {
    Path csv = ClinicData.write(box.file(clinic + ".csv"), List.of(clinic), PATIENTS);
    plainAges.put(
        clinic,
        Files.readAllLines(csv).stream()
            .skip(1)
            .mapToInt(line -> Integer.parseInt(line.split(",", -1)[1]))
            .average()
            .orElseThrow());
    if (!clinic.equals(CLINICS.get(0))) {
      box.run(CLINICS.get(0), "grant", "--writer", clinic, TABLE);
    }
    box.run(clinic, "put", csv.toString(), TABLE, "--append", "--option", "partitionBy=clinic");
  }

  private static void grant(Sandbox box, String clinic) {
    box.run(
        clinic,
        "grant",
        "research",
        TABLE,
        "--columns",
        "age",
        "--expires",
        "1h",
        "--rule",
        "records");
  }

  private void requireRight(String csv) {
    Map<String, Double> opened =
        csv.lines()
            .skip(1)
            .map(line -> line.split(",", -1))
            .collect(Collectors.toMap(cells -> cells[0], cells -> Double.valueOf(cells[2])));
    if (!plainAges.entrySet().stream()
        .allMatch(
            plain ->
                Math.abs(opened.getOrDefault(plain.getKey(), 0.0) - plain.getValue()) < 1e-3)) {
      throw new AuthCsherException(
          "An average differs from the plain one. This is a defect in authcsher: please report"
              + " it.");
    }
  }
}
