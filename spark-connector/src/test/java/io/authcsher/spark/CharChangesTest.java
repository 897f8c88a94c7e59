package io.authcsher.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.spark.Catalogs.Table;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Statements compare a CHAR as queries do, for which trailing spaces make no difference. */
class CharChangesTest {
  @AfterEach
  void leaveTheUsualSessionActive() {
    SparkSession.setActiveSession(LocalSpark.SPARK);
  }

  static Table filled(Catalogs catalogs) {
    Table table = catalogs.newTable();
    table.sql(
        "CREATE TABLE @ (k CHAR(3), illness CHAR(5), x INT) USING authcsher OPTIONS (clear 'k',"
            + " categories.illness 'flu,cold')",
        "INSERT INTO @ SELECT /*+ COALESCE(1) */ * FROM VALUES ('a', 'flu', 1), ('b', 'flu', 2),"
            + " ('b', 'cold', 3), ('c', 'flu', 4), (NULL, 'flu', 5)");
    return table;
  }

  @Test
  void deletesWithoutTheExtensions() {
    Table table = filled(Catalogs.NONE);
    table.sql(
        "DELETE FROM @ t WHERE t.k = 'a     ' OR (k IN ('b', 'z') AND illness = 'flu')"
            + " OR x * 2 BETWEEN 7 AND 9");
    assertThat(table.stored()).containsExactlyInAnyOrder("b  ,cold ,3", "null,flu  ,5");

    table.sql("CREATE TEMPORARY VIEW some_@ AS SELECT * FROM @ WHERE k = 'b'");
    assertThatThrownBy(() -> table.sql("DELETE FROM some_@")).isInstanceOf(Exception.class);
    assertThat(table.stored()).hasSize(2);
    table.sql("DELETE FROM @");
    assertThat(table.stored()).isEmpty();
  }

  @Test
  void everyStatementFindsPaddedText() {
    Table table = filled(Catalogs.SESSION);
    table.sql(
        "DELETE FROM @ t WHERE EXISTS (SELECT * FROM @ u WHERE u.k = t.k AND u.k = 'c')",
        "UPDATE @ SET k = 'd' WHERE k = 'b' AND illness = 'cold'",
        "MERGE INTO @ USING (SELECT 2 AS n) ON k = 'b' AND x = n WHEN MATCHED THEN UPDATE SET x ="
            + " 7",
        "INSERT INTO @ REPLACE WHERE k = 'a' VALUES ('a', 'cold', 8)");
    assertThat(AuthCsher.delete(table.spark(), table.name(), "illness = 'flu' AND x = 5")).isOne();
    assertThat(table.stored())
        .containsExactlyInAnyOrder("a  ,cold ,8", "b  ,flu  ,7", "d  ,cold ,3");
  }
}
