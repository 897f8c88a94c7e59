package io.authcsher.demos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Invents a hospital's patients, and what their visits cost. */
record StudyData(String hospital, List<Patient> patients) {
  static final int PATIENTS = 2000;
  static final int MOST_VISITS = 2;
  static final int HIGHEST_COST = 250;
  static final List<String> WARDS = List.of("heart", "lung");

  private static final int YOUNGEST = 18;
  private static final int OLDEST = 81;

  record Patient(String id, String ward, int age, List<Integer> costs) {}

  static StudyData of(String hospital) {
    Random random = new Random(hospital.hashCode());
    List<Patient> patients = new ArrayList<>();
    for (int number = 0; number < PATIENTS; number++) {
      int age = random.nextInt(YOUNGEST, OLDEST + 1);
      patients.add(
          new Patient(
              hospital + "-" + number,
              WARDS.get(random.nextInt(WARDS.size())),
              age,
              random
                  .ints(1L + random.nextInt(MOST_VISITS), age, HIGHEST_COST + 1)
                  .boxed()
                  .toList()));
    }
    return new StudyData(hospital, patients);
  }

  Path writePatients(Path file) throws IOException {
    try (CSVPrinter csv = CSVFormat.DEFAULT.print(file, UTF_8)) {
      csv.printRecord("hospital", "patient", "ward", "age");
      for (Patient patient : patients) {
        csv.printRecord(hospital, patient.id, patient.ward, patient.age);
      }
    }
    return file;
  }

  Path writeVisits(Path file) throws IOException {
    try (CSVPrinter csv = CSVFormat.DEFAULT.print(file, UTF_8)) {
      csv.printRecord("hospital", "patient", "cost");
      for (Patient patient : patients) {
        for (int cost : patient.costs) {
          csv.printRecord(hospital, patient.id, cost);
        }
      }
    }
    return file;
  }
}
