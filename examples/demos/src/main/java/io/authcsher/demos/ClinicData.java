package io.authcsher.demos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Invents the patients of three clinics. */
final class ClinicData {
  private static final int PATIENTS = 1 << 19;
  private static final List<String> CLINICS = List.of("harbour", "hillside", "old town");

  private ClinicData() {}

  static Path write(Path file) throws IOException {
    return write(file, CLINICS, PATIENTS);
  }

  static Path write(Path file, List<String> clinics, int patients) throws IOException {
    Random random = new Random(clinics.hashCode());
    try (CSVPrinter csv = CSVFormat.DEFAULT.print(file, UTF_8)) {
      csv.printRecord("clinic", "age", "systolic", "cost");
      for (int patient = 0; patient < patients; patient++) {
        int clinic = random.nextInt(clinics.size());
        int age = 18 + random.nextInt(60 + 8 * clinic);
        long systolic = Math.round(100 + age / 2.0 + 12 * random.nextGaussian());
        BigDecimal cost = BigDecimal.valueOf(4000 + random.nextInt(900 * age), 2);
        csv.printRecord(clinics.get(clinic), age, systolic, random.nextInt(10) == 0 ? null : cost);
      }
    }
    return file;
  }
}
