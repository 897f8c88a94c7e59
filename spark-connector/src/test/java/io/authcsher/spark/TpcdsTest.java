package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.Home;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The queries of TPC-DS, with all money and quantities of the fact tables protected and nothing
 * declared. The slow profile unpacks their texts. The property tpcds.queries picks some, as in
 * "3,14a", and tpcds.folder keeps the tables for the next run.
 */
@Tag("slow")
class TpcdsTest {
  private static final double SCALE = 0.01;
  private static final Set<Integer> IN_TWO_TEXTS = Set.of(14, 23, 24, 39);
  // At this scale, plain Spark fails on these in ANSI mode.
  private static final Set<String> DIVIDING_BY_ZERO = Set.of("12", "90");
  // It compares the protected columns of two facts, and its join is repeated for each part.
  private static final int TOO_LONG = 72;
  private static final SparkSession PLAIN = SPARK.newSession();
  private static final SparkSession GUARDED = SPARK.newSession();

  @BeforeAll
  static void store() {
    Path folder = Path.of(System.getProperty("tpcds.folder", LocalSpark.HOME + "-tpcds"));
    Path home = folder.resolve("home").toAbsolutePath();
    if (!Files.exists(home)) {
      Home.init(home);
    }
    GUARDED.conf().set("spark.authcsher.home", home.toString());
    new TpcdsTables(folder, SCALE, PLAIN, GUARDED).load();
    System.out.println(TpcRun.HEADER);
  }

  static Stream<String> names() {
    return TpcRun.picked(
        "tpcds.queries",
        IntStream.rangeClosed(1, 99)
            .filter(number -> number != TOO_LONG)
            .boxed()
            .flatMap(
                number ->
                    IN_TWO_TEXTS.contains(number)
                        ? Stream.of(number + "a", number + "b")
                        : Stream.of(number.toString())));
  }

  @ParameterizedTest
  @MethodSource("names")
  void givesSparksRows(String name) throws IOException {
    for (SparkSession session : List.of(PLAIN, GUARDED)) {
      session.conf().set("spark.sql.ansi.enabled", !DIVIDING_BY_ZERO.contains(name));
    }
    TpcRun.of(name, textOf(name), GUARDED, PLAIN);
  }

  private static String textOf(String name) throws IOException {
    try (InputStream text = TpcdsTest.class.getResourceAsStream("/tpcds/q" + name + ".sql")) {
      assertThat(text).as("the text of query %s, which -Pslow unpacks", name).isNotNull();
      return new String(text.readAllBytes(), UTF_8);
    }
  }
}
