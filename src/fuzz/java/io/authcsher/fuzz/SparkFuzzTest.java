package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.client.SqlText;
import io.authcsher.spark.internal.compile.remainder.SparkRemainder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Fuzzes what an application parses with Spark's classes. The script run gives Spark only to these.
 */
class SparkFuzzTest {
  private static final List<String> PLANS =
      Stream.of("sums", "windows", "functions").map(SparkFuzzTest::stored).toList();
  private static final Pattern LENGTH_OF_A_WORD =
      Pattern.compile("\\x00{3}[\\x03-\\x7f](?=[a-zA-Z]{3})");
  private static final List<String> WORDS =
      PLANS.stream()
          .flatMap(plan -> wordsIn(plan).stream().map(word -> word.in(plan)))
          .distinct()
          .toList();

  /** The place of a name in a plan, with the length before it. */
  private record Word(int start, int end) {
    String in(String plan) {
      return plan.substring(start, end);
    }
  }

  @FuzzTarget
  void remainder(byte[] input) {
    check(
        input,
        List.of(Refusal.class),
        damage -> {
          byte[] plan = damage.pick(PLANS).getBytes(ISO_8859_1);
          plan =
              damage.below(2) == 0
                  ? damage.edited(plan, valid -> withAnotherWord(valid, damage))
                  : damage.bytes(plan);
          byte[] written = SparkRemainder.fromBytes(plan).toBytes();
          assertThat(SparkRemainder.fromBytes(written).toBytes()).isEqualTo(written);
        });
  }

  @FuzzTarget
  void script(byte[] input) {
    check(
        input,
        List.of(),
        damage -> {
          String script =
              damage.text(
                  "SELECT 'a;b', `c;` /* d; /* e */ */ FROM t -- f;\n; SELECT r'\\', \"?\";;");
          for (SqlText statement : SqlText.of(script).statements()) {
            assertThat(script).contains(statement.from(0));
            assertThat(SqlText.of(statement.from(0)).statements()).hasSize(1);
          }
        });
  }

  /** Random bytes would seldom make another class, field or type that exists. */
  private static byte[] withAnotherWord(byte[] valid, Damage damage) {
    String plan = new String(valid, ISO_8859_1);
    Word word = damage.pick(wordsIn(plan));
    return (plan.substring(0, word.start()) + damage.pick(WORDS) + plan.substring(word.end()))
        .getBytes(ISO_8859_1);
  }

  private static List<Word> wordsIn(String plan) {
    return LENGTH_OF_A_WORD
        .matcher(plan)
        .results()
        .map(length -> new Word(length.start(), length.end() + plan.charAt(length.end() - 1)))
        .filter(word -> word.end() <= plan.length())
        .toList();
  }

  private static String stored(String name) {
    try (InputStream plan = SparkFuzzTest.class.getResourceAsStream("/plans/" + name + ".plan")) {
      return new String(plan.readAllBytes(), ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
