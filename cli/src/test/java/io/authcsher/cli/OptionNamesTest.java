package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditKey;
import io.authcsher.cli.input.text.CsvOptions;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Each pinned option is given beside one that does not exist, and only that one is refused. */
class OptionNamesTest {

  static final List<Field> FIELDS =
      List.of(new Field("name", ValueType.STRING), new Field("x", ValueType.DOUBLE));

  static Path folder;
  static Home home;

  @BeforeAll
  static void copy(@TempDir Path empty) throws IOException {
    PathUtils.copyDirectory(Path.of("../compatibility/v1"), empty);
    folder = empty.resolve("home");
    home = Home.open(folder);
  }

  @ParameterizedTest
  @CsvFileSource(files = "../compatibility/api/options.txt", delimiter = ' ')
  void isStillTaken(String use, String option) {
    String[] pair = option.split("=", 2);
    Map<String, String> options = Map.of(pair[0], pair[1], "unheard", "of");
    assertThatThrownBy(() -> give(use, options))
        .hasMessageStartingWith("Unknown option 'unheard'.");
  }

  static void give(String use, Map<String, String> options) {
    switch (use) {
      case "write" -> home.producer().write("t", FIELDS, WriteMode.APPEND, options, List.of());
      case "read" -> home.consumer().read("visits", List.of("age"), options).close();
      case "records" -> home.producer().read("visits", options).close();
      case "audit" ->
          AuditDataset.at("d", folder, Map.of())
              .write(
                  AuditKey.load(folder.resolve("audit/default.key")),
                  FIELDS.subList(options.containsKey("clear") ? 0 : 1, 2),
                  options,
                  List.of());
      case "csv" -> CsvOptions.parse(options);
      case "xlsx" -> CsvOptions.forSheet(options);
      case "json" -> CsvOptions.forJson(options);
      default -> throw new IllegalArgumentException(use);
    }
  }
}
