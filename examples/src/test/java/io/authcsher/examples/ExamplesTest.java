package io.authcsher.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

@Tag("heavy")
class ExamplesTest {
  static List<String> outputOf(Executable example) throws Throwable {
    PrintStream real = System.out;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setOut(new PrintStream(captured, true, UTF_8));
    try {
      example.execute();
    } finally {
      System.setOut(real);
    }
    return captured.toString(UTF_8).lines().toList();
  }

  @Test
  void plainJava() throws Throwable {
    assertThat(outputOf(() -> PlainJava.main(new String[0]))).containsExactly("135500.0");
  }

  @Test
  void sparkAverages() throws Throwable {
    assertThat(outputOf(() -> SparkAverages.main(new String[0])))
        .containsExactly("[0,2.0]", "[1,2.5]");
  }
}
