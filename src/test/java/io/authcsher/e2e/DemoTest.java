package io.authcsher.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("heavy")
class DemoTest {
  static String outputOf(Object... arguments) throws Exception {
    Process demo = Checkout.cli(arguments).redirectErrorStream(true).start();
    String output = new String(demo.getInputStream().readAllBytes(), UTF_8);
    assertThat(demo.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  @Tag("slow")
  void generatedClinics() throws Exception {
    assertThat(outputOf("demo"))
        .contains("bytes per value", "microseconds per value", "The answer was rejected")
        .doesNotContain("/v1/passes")
        .containsPattern("hillside +cost +\\d");
  }

  @Test
  @Tag("slow")
  void aSoftTreeAgreesWithTheHardOne() throws Exception {
    Matcher agreement = Pattern.compile("records: ([\\d.]+)%").matcher(outputOf("example", "tree"));
    assertThat(agreement.find()).isTrue();
    assertThat(Double.parseDouble(agreement.group(1))).isGreaterThanOrEqualTo(97);
  }

  @Test
  @Tag("slow")
  void clinicsRunApartOverTls() throws Exception {
    assertThat(outputOf("example", "clinics"))
        .contains("https://127.0.0.1", "Producer 'old-town' has given", "match the plain data")
        .containsPattern("hillside +2000 +\\d");
  }

  @Test
  void aStudyIsAnsweredUnderEachHospitalsRule() throws Exception {
    assertThat(outputOf("example", "study"))
        .contains("https://127.0.0.1", "Verified, and exact.", "Verified, with noise.")
        .containsPattern("ward +visits +visits_error +cost +cost_error")
        .containsPattern("(?s)6\\. SELECT \\*.*rule.*7\\. .*authcsher: [^\n]*budget")
        .containsPattern("(?s)8\\. Hillside.*released.*as near as it claims")
        .containsPattern("(?s)8\\. Hillside.*refused");
  }

  @Test
  void aPaddedTallyIsRefused() throws Exception {
    assertThat(outputOf("example", "audit"))
        .contains("accepted the tallies of 3", "The receipt was refused")
        .containsPattern("north +\\d+ yes");
  }

  @Test
  void discountsApplyAndAChangedCartIsStopped() throws Exception {
    assertThat(outputOf("example", "checkout"))
        .contains("costs  100.00", "costs  285.00", "costs  900.00", "stopped the run");
  }

  @Test
  @Tag("slow")
  void theEncryptedNetworkAgreesOnEveryTestSample(@TempDir Path folder) throws Exception {
    Random random = new Random(1);
    StringBuilder samples = new StringBuilder("diagnosis,radius,texture\n");
    for (int record = 0; record < 200; record++) {
      int shift = 2 * (record % 2);
      samples.append(
          String.format(
              Locale.ROOT,
              "%s,%.3f,%.3f%n",
              shift == 0 ? "benign" : "malignant",
              random.nextGaussian() + shift,
              random.nextGaussian() - shift));
    }
    assertThat(
            outputOf(
                "example", "network", Files.writeString(folder.resolve("samples.csv"), samples)))
        .containsPattern("on (\\d{2,}) of \\1 test samples");
  }

  @Test
  void aGivenFile(@TempDir Path folder) throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("pay.csv"), "team.name,net `pay`\nred,10.50\nred,11.50\nblue,\n");
    assertThat(outputOf("demo", file))
        .contains("stays in the clear: 'team.name'", "The answer was rejected")
        .containsPattern("red +net `pay` +11 +11\n")
        .containsPattern("blue +net `pay` +NULL +NULL");
  }

  @Test
  @Tag("slow")
  void eachHospitalGetsTheSumOfItsOwnIndicators() throws Exception {
    assertThat(outputOf("example", "hospitals"))
        .contains("spoils the result", "Every answer equals the plain one");
  }

  @Test
  @Tag("slow")
  void aDoorOpensOnlyForThoseEnrolledAtIt() throws Exception {
    assertThat(outputOf("example", "doors"))
        .containsPattern("enrolled at the vault +opens")
        .containsPattern("enrolled at the lobby +stays shut")
        .containsPattern("stranger +stays shut");
  }
}
