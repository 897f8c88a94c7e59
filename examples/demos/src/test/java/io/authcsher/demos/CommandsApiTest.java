package io.authcsher.demos;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.Main;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Compares the commands with their snapshot. Only this module's class path has them all. */
class CommandsApiTest {
  @Test
  void commandsAndFlags() throws IOException {
    Path today = Files.createDirectories(Path.of("target/api")).resolve("cli.txt");
    Files.write(today, describe(Main.commandLine().getCommandSpec()).toList());
    assertThat(today)
        .as("if this only adds, copy it over the snapshot")
        .hasSameTextualContentAs(Path.of("../../compatibility/api/cli.txt"));
  }

  private static Stream<String> describe(CommandSpec command) {
    String line =
        Stream.concat(
                command.positionalParameters().stream().map(parameter -> describe(parameter, "")),
                command.options().stream()
                    .filter(option -> !option.usageHelp() && !option.versionHelp())
                    .sorted(Comparator.comparing(OptionSpec::longestName))
                    .map(option -> describe(option, String.join("|", option.names()))))
            .map(argument -> " " + argument)
            .collect(Collectors.joining());
    return Stream.concat(
        Stream.of(
            command.qualifiedName()
                + Stream.of(command.aliases())
                    .map(alias -> "|" + alias)
                    .collect(Collectors.joining())
                + line),
        command.subcommands().values().stream()
            .distinct()
            .flatMap(each -> describe(each.getCommandSpec())));
  }

  private static String describe(ArgSpec argument, String names) {
    Iterable<String> choices = argument.completionCandidates();
    String value =
        choices == null
            ? argument.paramLabel()
            : String.join("|", choices).toLowerCase(Locale.ROOT);
    String text = (names + " " + (argument.arity().max() == 0 ? "" : value)).strip();
    return (argument.required() ? text : "[" + text + "]") + (argument.isMultiValue() ? "..." : "");
  }
}
