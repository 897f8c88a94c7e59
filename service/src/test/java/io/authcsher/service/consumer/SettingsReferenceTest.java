package io.authcsher.service.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.common.codec.KnownOption;
import io.authcsher.service.common.ServiceSetting;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Description;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/** Generates the reference of the services' settings, and fails if the committed page is stale. */
class SettingsReferenceTest {
  private static final String PAGE =
      """
      # Service settings

      <!-- SettingsReferenceTest generates this page. CONTRIBUTING.md says how to renew it. -->

      Give these to `authcsher serve` with `--option NAME=VALUE`, to the jar as `--NAME=VALUE`, or
      through the environment. A service also takes each [setting of a home](settings.md) as
      `authcsher.NAME`, and Spring Boot's own settings.

      %s
      ## Limits of the query service

      All but the first hold for each application on its own.

      %s
      ## Connections

      %s\
      """;

  @Test
  void theCommittedPageIsCurrent() throws IOException {
    String page =
        PAGE.formatted(
            table(Stream.of(ServiceSetting.values()).map(ServiceSetting::known)),
            table(
                IntStream.range(0, QueryLimits.class.getRecordComponents().length)
                    .mapToObj(SettingsReferenceTest::limitAt)),
            table(
                Stream.of(
                    ofSpring(
                        "server.tomcat.max-connections",
                        "How many are open at once. Each holds 128 KB at a keeper."),
                    ofSpring("server.tomcat.connection-timeout", "How long a client may stall."),
                    new KnownOption(
                        "spring.lifecycle.timeout-per-shutdown-phase",
                        "How long requests get to finish after SIGTERM.",
                        "30s"))));

    Path today =
        Files.createDirectories(Path.of("target/reference")).resolve("service-settings.md");
    assertThat(Files.writeString(today, page))
        .as("copy service/target/reference/*.md to docs/reference")
        .hasSameTextualContentAs(Path.of("../docs/reference").resolve(today.getFileName()));
  }

  private static KnownOption limitAt(int position) {
    RecordComponent limit = QueryLimits.class.getRecordComponents()[position];
    Parameter parameter = QueryLimits.class.getDeclaredConstructors()[0].getParameters()[position];
    return new KnownOption(
        QueryLimits.PREFIX + "." + DataObjectPropertyName.toDashedForm(limit.getName()),
        limit.getAccessor().getAnnotation(Description.class).value(),
        parameter.getAnnotation(DefaultValue.class).value()[0]);
  }

  private static KnownOption ofSpring(String name, String meaning) throws IOException {
    return new KnownOption(
        name,
        meaning,
        PropertiesLoaderUtils.loadAllProperties("application.properties").getProperty(name));
  }

  private static String table(Stream<KnownOption> settings) {
    return settings
        .map(it -> "| `%s` | %s | %s |\n".formatted(it.name(), it.meaning(), it.byDefault()))
        .collect(Collectors.joining("", "| Setting | Meaning | Default |\n|---|---|---|\n", ""));
  }
}
