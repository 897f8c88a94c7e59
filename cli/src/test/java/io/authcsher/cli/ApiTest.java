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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares what programs may rely on with its snapshots. */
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

  private static void assertMatches(String name, Stream<String> lines) throws IOException {
    Path today =
        Files.write(
            Files.createDirectories(Path.of("target/api")).resolve(name + ".txt"), lines.toList());
    assertThat(today)
        .as("if this only adds, copy it over the snapshot")
        .hasSameTextualContentAs(Path.of("../compatibility/api").resolve(today.getFileName()));
  }
}
