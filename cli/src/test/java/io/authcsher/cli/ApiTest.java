package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.spark.internal.catalog.Catalog;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What programs may rely on, against its snapshots. */
class ApiTest {
  @ParameterizedTest
  @ValueSource(strings = {"lake", "audit", "dataflow", "pool", "spark"})
  void javaPackages(String name) throws IOException {
    List<String> lines =
        ClassPath.from(getClass().getClassLoader())
            .getTopLevelClasses("io.authcsher." + name)
            .stream()
            .<Class<?>>map(ClassPath.ClassInfo::load)
            .sorted(Comparator.comparing(Class::getName))
            .flatMap(ApiTest::describe)
            .map(
                line ->
                    line.replaceAll("java\\.(lang|util)\\.(?=[A-Z])|public ", "")
                        .replace("io.authcsher." + name + ".", ""))
            .toList();
    assertThat(lines)
        .noneMatch(line -> line.contains("internal.") || line.contains("io.authcsher.he."));
    assertMatches("java-" + name, lines.stream());
  }

  @Test
  void commandsAndFlags() throws IOException {
    assertMatches("cli", describe(new CommandLine(Main.class).getCommandSpec()));
  }

  @Test
  void settings() throws IOException {
    assertMatches("settings", Settings.NAMES.stream());
  }

  private static Stream<String> describe(Class<?> type) {
    if (!isVisible(type.getModifiers())) {
      return Stream.of();
    }
    String parents =
        Stream.concat(
                Stream.ofNullable(type.getGenericSuperclass()),
                Stream.of(type.getGenericInterfaces()))
            // Programs only name the catalog in a setting, so the class behind it is no API.
            .filter(parent -> !parent.equals(Catalog.class))
            .map(parent -> " : " + parent.getTypeName())
            .collect(Collectors.joining());
    Stream<String> members =
        Stream.of(
                Stream.of(type.getDeclaredConstructors())
                    .filter(it -> isVisible(it.getModifiers()))
                    .map(Constructor::toGenericString),
                Stream.of(type.getDeclaredFields())
                    .filter(it -> isVisible(it.getModifiers()))
                    .map(Field::toGenericString),
                Stream.of(type.getDeclaredMethods())
                    .filter(it -> isVisible(it.getModifiers()) && !it.isSynthetic())
                    .map(Method::toGenericString))
            .flatMap(Stream::sorted)
            .map(member -> "  " + member.replace(type.getName() + ".", ""));
    Stream<String> nested =
        Stream.of(type.getDeclaredClasses())
            .sorted(Comparator.comparing(Class::getName))
            .flatMap(ApiTest::describe);
    return Stream.of(Stream.of(type.toGenericString() + parents), members, nested)
        .flatMap(lines -> lines);
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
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

  private static void assertMatches(String name, Stream<String> lines) throws IOException {
    Path today =
        Files.write(
            Files.createDirectories(Path.of("target/api")).resolve(name + ".txt"), lines.toList());
    assertThat(today)
        .as("if this only adds, copy it over the snapshot")
        .hasSameTextualContentAs(Path.of("../compatibility/api").resolve(today.getFileName()));
  }
}
