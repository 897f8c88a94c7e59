package io.authcsher.demos;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.audit.internal.dataset.KnownAuditOptions;
import io.authcsher.cli.Main;
import io.authcsher.cli.input.text.KnownInputOptions;
import io.authcsher.lake.internal.common.codec.KnownOption;
import io.authcsher.lake.internal.consumer.KnownReadOptions;
import io.authcsher.lake.internal.home.KnownSettings;
import io.authcsher.lake.internal.producer.plan.KnownWriteOptions;
import io.authcsher.spark.internal.compile.QueryCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Generates pages of the reference, and fails if a committed one is stale. */
class ReferenceTest {
  @Test
  void commands() throws IOException {
    assertCurrent("Commands", CommandsPage.of(Main.commandLine().getCommandSpec()));
  }

  @Test
  void options() throws IOException {
    assertCurrent(
        "Options",
        """
        Give these with `.option(NAME, VALUE)` in Spark, or `--option NAME=VALUE` on the command line.
        Names match in any case, and an unknown one is an error.

        ## Writing a table

        %s
        ## Reading a table

        SQL needs only the first two. The others serve the [column functions](column-functions.md).

        %s
        ## Compiling a query

        `AuthCsher.sql`, `compile` and `explain` take these. The command line has flags for them.

        %s
        ## Input files

        For a query with several lookups, put the lookup's name first, as in
        `--option rates:type.code=string`.

        %s
        ## Writing an audit dataset

        %s\
        """
            .formatted(
                table(KnownWriteOptions.ALL),
                table(KnownReadOptions.ALL),
                table(QueryCompiler.OPTIONS),
                table(KnownInputOptions.ALL.stream().map(ReferenceTest::withPrefixes).toList()),
                table(KnownAuditOptions.ALL)));
  }

  @Test
  void settings() throws IOException {
    assertCurrent(
        "Settings",
        """
        A home keeps its settings in `authcsher.properties`, where `init` saves those from `--set`. A
        relative path in that file starts at the home. Override one with `--set NAME=VALUE`,
        `spark.authcsher.NAME` or `Home.with`. The services have [further settings](service-settings.md).

        """
            + table(KnownSettings.ALL));
  }

  @ParameterizedTest
  @CsvFileSource(files = "../../compatibility/api/options.txt", delimiter = ' ')
  void everyPinnedOptionIsDescribed(String use, String option) {
    String name = option.split("=", -1)[0].replaceFirst("\\.(x|name)$", ".COLUMN");
    List<KnownOption> known =
        switch (use) {
          case "write" -> KnownWriteOptions.ALL;
          case "read", "records" -> KnownReadOptions.ALL;
          case "audit" -> KnownAuditOptions.ALL;
          default -> KnownInputOptions.ALL;
        };
    assertThat(KnownOption.namesOf(known)).contains(name.replace(use + ".", ""));
  }

  private static KnownOption withPrefixes(KnownOption option) {
    List<String> names =
        KnownInputOptions.BY_PREFIX.entrySet().stream()
            .filter(format -> format.getValue().contains(option.name()))
            .map(Map.Entry::getKey)
            .sorted()
            .map(prefix -> prefix + option.name())
            .toList();
    return names.isEmpty()
        ? option
        : new KnownOption(String.join("`, `", names), option.meaning(), option.byDefault());
  }

  private static String table(List<KnownOption> options) {
    return options.stream()
        .map(it -> "| `%s` | %s | %s |\n".formatted(it.name(), it.meaning(), it.byDefault()))
        .collect(Collectors.joining("", "| Name | Meaning | Default |\n|---|---|---|\n", ""));
  }

  private static void assertCurrent(String title, String body) throws IOException {
    String name = title.toLowerCase(Locale.ROOT) + ".md";
    Path today = Files.createDirectories(Path.of("target/reference")).resolve(name);
    Files.writeString(
        today,
        "# %s\n\n<!-- ReferenceTest generates this page. CONTRIBUTING.md says how to renew it. -->\n\n%s"
            .formatted(title, body));
    assertThat(today)
        .as("copy examples/demos/target/reference/*.md to docs/reference")
        .hasSameTextualContentAs(Path.of("../../docs/reference").resolve(name));
  }
}
