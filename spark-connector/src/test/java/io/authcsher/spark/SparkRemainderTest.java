package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalog.BareNames;
import io.authcsher.spark.internal.compile.cut.CutQuery;
import io.authcsher.spark.internal.compile.remainder.SparkRemainder;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An application takes a consumer's plan as data, and admits only what it knows to be harmless. */
class SparkRemainderTest {
  private static byte[] honest;

  @BeforeAll
  static void compile() {
    Queries.store(
        "dials",
        SPARK.range(2).selectExpr("int(id) AS id", "int(id * 9999) AS n"),
        Map.of("clear", "id", "batched", "false"));
    honest =
        CutQuery.of(
                BareNames.analyse(
                    SPARK,
                    "SELECT soundex(string(s)), exists(array(smallint(s)), x -> x > 1) FROM (SELECT"
                        + " median(n) s FROM dials) t"))
            .orElseThrow()
            .plan();
  }

  @Test
  void aPlanReadsBackAsItWasWritten() {
    SparkRemainder read = SparkRemainder.fromBytes(honest);
    assertThat(read.plan().toString()).contains("soundex(", "median(", "lambdafunction(");
    assertThat(read.toBytes()).isEqualTo(honest);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "expressions.CallMethodViaReflection",
        "expressions.TryReflect",
        "expressions.ScalaUDF",
        "expressions.PythonUDF",
        "expressions.objects.Invoke",
        "expressions.objects.StaticInvoke",
        "expressions.objects.DecodeUsingSerializer",
        "expressions.PrintToStderr",
        "expressions.BoundReference",
        "expressions.xml.XPathString",
        "plans.logical.ScriptTransformation",
        "analysis.UnresolvedRelation",
        "analysis.UnresolvedFunction",
        "java.lang.ProcessBuilder"
      })
  void aClassOffTheListIsRefused(String name) {
    assertRefused(
        replaced("expressions.SoundEx", name), name + "', which an application does not run");
  }

  @Test
  void whatThisSparkHasInAnotherFormIsRefusedWithBothVersions() {
    assertRefused(replaced("child", "operand"), "Spark " + SPARK.version() + " cannot take");
    assertRefused(
        replaced("expressions.SoundEx", "expressions.Substring"),
        "which Spark " + SPARK.version() + " wrote");
  }

  @Test
  void aColumnCannotChangeItsType() {
    assertRefused(replaced("double", "binary"), "damaged");
    String text = new String(honest, ISO_8859_1);
    int lambda = text.indexOf("NamedLambdaVariable");
    assertRefused(
        (text.substring(0, lambda)
                + text.substring(lambda).replace(framed("short"), framed("long")))
            .getBytes(ISO_8859_1),
        "damaged");
  }

  @Test
  void noFieldCanHoldJavaAndNoOtherSettingTravels() {
    String zone = framed(SPARK.sessionState().conf().sessionLocalTimeZone());
    String text = new String(honest, ISO_8859_1);
    int field = text.lastIndexOf(zone);
    assertRefused(
        (text.substring(0, field)
                + framed("\"); exit(1); //")
                + text.substring(field + zone.length()))
            .getBytes(ISO_8859_1),
        "damaged");
    assertRefused(replaced("spark.sql.ansi.enabled", "spark.sql.runSQLOnFiles"), "damaged");
  }

  @Test
  void nestingIsBoundedWhenWritingAndReading() {
    SparkRemainder read = SparkRemainder.fromBytes(honest);
    LogicalPlan deep = read.plan();
    for (int depth = 0; depth < 300; depth++) {
      deep = new Filter(Literal.TrueLiteral(), deep);
    }
    assertThatThrownBy(SparkRemainder.of(deep, read.outputs(), read.leaves())::toBytes)
        .hasMessageContaining("nested over 300");

    int plan = new String(honest, ISO_8859_1).indexOf(framed("plans.logical.Project")) - 1;
    byte[] options = Arrays.copyOf(honest, 1 << 20);
    byte some = 17;
    Arrays.fill(options, plan, options.length, some);
    assertRefused(options, "damaged");
  }

  @Test
  void damageIsRefusedOrLeavesAPlanOfAdmittedNodes() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      assertRefused(Arrays.copyOf(honest, random.nextInt(honest.length)), "damaged");
      byte[] changed = honest.clone();
      changed[random.nextInt(changed.length)] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      assertThat(catchThrowable(() -> SparkRemainder.fromBytes(changed)))
          .satisfiesAnyOf(
              none -> assertThat(none).isNull(),
              refusal -> assertThat(refusal).isInstanceOf(Refusal.class));
    }
  }

  private static void assertRefused(byte[] plan, String reason) {
    assertThatThrownBy(() -> SparkRemainder.fromBytes(plan))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(reason);
  }

  /** Changes the last place that has the text. */
  private static byte[] replaced(String old, String other) {
    String text = new String(honest, ISO_8859_1);
    int at = text.lastIndexOf(framed(old));
    return (text.substring(0, at) + framed(other) + text.substring(at + framed(old).length()))
        .getBytes(ISO_8859_1);
  }

  private static String framed(String text) {
    return "\0\0\0" + (char) text.length() + text;
  }
}
