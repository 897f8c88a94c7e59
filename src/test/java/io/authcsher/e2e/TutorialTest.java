package io.authcsher.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class TutorialTest {
  @Test
  void itsFiveCommandsEndInTheAnswerThatItShows(@TempDir Path folder) throws Exception {
    String page = Files.readString(Checkout.ROOT.resolve("docs/tutorial.md"));
    List<String> commands = blocksOf(page, "sh");
    assertThat(commands).hasSize(5).allMatch(command -> command.startsWith("./authcsher "));
    String printed = "";
    for (String command : commands) {
      // The jar that was just built stands in for the launcher, which would build it again.
      List<String> shell =
          Stream.concat(
                  Stream.of("sh", "-c", command.replace("./authcsher", "\"$@\""), "sh"),
                  Checkout.cli().command().stream())
              .toList();
      ProcessBuilder step =
          new ProcessBuilder(shell)
              .directory(Checkout.ROOT.toFile())
              .redirectError(folder.resolve("err").toFile());
      step.environment().put("AUTHCSHER_HOME", folder.resolve("home").toString());
      Process process = step.start();
      printed = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(Files.readString(folder.resolve("err"))).isZero();
    }
    assertThat(printed).isEqualTo(blocksOf(page, "text").get(0));
    assertThat(Files.readString(folder.resolve("err")))
        .contains("Making a key", "Verified, and exact.")
        .hasLineCount(3);
  }

  private static List<String> blocksOf(String page, String language) {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .map(block -> block.group(1))
        .toList();
  }
}
