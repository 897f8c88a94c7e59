package io.authcsher.demos;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the reference of the commands in Markdown, from picocli's model of them. */
final class CommandsPage {
  private static final Set<String> COMMON = Set.of("--home", "--set");

  private CommandsPage() {}

  static String of(CommandSpec root) {
    List<CommandSpec> commands = leaves(root).toList();
    return """
    Results go to standard output, and all else to standard error. [Querying](../querying.md#when-a-query-fails)
    has the exit codes. In CSV output, text that a spreadsheet would run as a formula gets an
    apostrophe before it. Every command takes `--help`, and those that use a home also take these:

    %s
    %s\
    """
        .formatted(
            table(
                root.subcommands().get("init").getCommandSpec().options().stream()
                    .filter(CommandsPage::isCommon)),
            commands.stream().map(CommandsPage::section).collect(Collectors.joining("\n")));
  }

  private static Stream<CommandSpec> leaves(CommandSpec command) {
    return command.subcommands().isEmpty()
        ? Stream.of(command)
        : command.subcommands().values().stream()
            .distinct()
            .map(CommandLine::getCommandSpec)
            .flatMap(CommandsPage::leaves);
  }

  private static String section(CommandSpec command) {
    Stream<ArgSpec> arguments =
        Stream.concat(
            command.positionalParameters().stream()
                .filter(it -> it.description().length > 0 || it.completionCandidates() != null),
            command.options().stream()
                .filter(
                    it -> !it.hidden() && !it.usageHelp() && !it.versionHelp() && !isCommon(it)));
    String usage =
        Stream.concat(
                Stream.of(command.qualifiedName()),
                command.positionalParameters().stream()
                    .map(it -> it.required() ? it.paramLabel() : "[" + it.paramLabel() + "]"))
            .collect(Collectors.joining(" "));
    return Stream.of(
            "## " + command.qualifiedName().replace("authcsher ", "") + "\n",
            "`" + usage + "`\n",
            text(command.usageMessage().description()) + "\n",
            table(arguments),
            examples(command))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private static boolean isCommon(OptionSpec option) {
    return COMMON.contains(option.longestName());
  }

  private static String table(Stream<? extends ArgSpec> arguments) {
    String rows = arguments.map(CommandsPage::row).collect(Collectors.joining());
    return rows.isEmpty() ? "" : "| Argument | Meaning |\n|---|---|\n" + rows;
  }

  private static String row(ArgSpec argument) {
    Iterable<String> choices = argument.completionCandidates();
    String value =
        choices == null
            ? argument.paramLabel()
            : String.join("|", choices).toLowerCase(Locale.ROOT);
    if (!(argument instanceof OptionSpec option)) {
      return row(value, text(argument.description()));
    }
    String name = option.longestName();
    return row(
        option.negatable()
            ? name.replace("--", "--[no-]")
            : option.arity().max() == 0 ? name : name + " " + value,
        text(option.description())
            + (option.required() && option.group() == null ? " Required." : ""));
  }

  private static String row(String argument, String meaning) {
    return "| `%s` | %s |\n"
        .formatted(argument.replace("|", "\\|"), meaning.replace("|", "\\|").strip());
  }

  /** A command without examples of its own inherits the root's, which are left out. */
  private static String examples(CommandSpec command) {
    String[] footer = command.usageMessage().footer();
    return Arrays.equals(footer, command.root().usageMessage().footer())
        ? ""
        : "```text\n"
            + String.join("\n", footer).replace("%n", "\n").replace("%%", "%").strip()
            + "\n```\n";
  }

  private static String text(String[] lines) {
    return String.join(" ", lines).replace("%n", " ").replace("%%", "%").replace("<", "&lt;");
  }
}
