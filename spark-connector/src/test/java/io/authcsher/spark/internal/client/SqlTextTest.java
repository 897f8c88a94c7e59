package io.authcsher.spark.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTextTest {
  static List<String> statementsOf(String sql) {
    return SqlText.of(sql).statements().stream().map(statement -> statement.from(0)).toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'?;'",
        "'\\'?;'",
        "\"?;\"",
        "`?``;`",
        "r'\\' || '?;'",
        "-- ?;\n1",
        "-- continued \\\n?;\n1",
        "/* /* ? */ ?; */ 1",
        "'\uD83D\uDE00?;'"
      })
  void aMarkInAStringOrACommentIsText(String text) {
    String sql = "select " + text + ", ?";
    assertThat(statementsOf(sql + "; x;;")).containsExactly(sql, "x");
    assertThat(SqlText.of(sql).bind(List.of("7"))).isEqualTo("select " + text + ", (7)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"'", "\"", "`", "/*"})
  void whatIsNeverClosedIsKeptForSparkToRefuse(String opening) {
    String sql = "SELECT 1 " + opening + " ? ; 2;";
    assertThat(statementsOf(sql)).containsExactly(sql);
    assertThat(SqlText.of(sql).words()).doesNotContain(";", "?");
  }

  @Test
  void aLiteralJoinsNothingAroundIt() {
    assertThat(SqlText.of("1 -?, r?").bind(List.of("-1", "'?'"))).isEqualTo("1 -(-1), r('?')");
    assertThatThrownBy(() -> SqlText.of("?, ?").bind(List.of("1")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("2 question marks");
  }
}
