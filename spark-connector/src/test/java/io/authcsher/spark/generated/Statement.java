package io.authcsher.spark.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.DynamicTest;

/**
 * A generated query whose every digit is determined. It is within all limits that the manual
 * states, so a refusal fails its test.
 *
 * @param ordered whether it fixes the order of the rows
 * @param cost as {@link Draft#cost} gives it
 */
record Statement(String sql, boolean ordered, Set<Shape> shapes, int cost) {
  /** Maven reports a dynamic test by its number alone, so the failure must hold the query. */
  DynamicTest test(Twins twins) {
    return dynamicTest(
        sql,
        () -> assertThatCode(() -> assertAgrees(twins)).as("%s", sql).doesNotThrowAnyException());
  }

  void assertAgrees(Twins twins) {
    Dataset<Row> plain = twins.plain().sql(sql);
    List<List<Object>> expected = rowsOf(plain);
    Dataset<Row> opened = Application.only().open(AuthCsher.sql(twins.encrypted(), sql));
    assertThat(opened.dtypes()).isEqualTo(plain.dtypes());
    assertThat(rowsOf(opened)).isEqualTo(expected);
  }

  List<List<Object>> rowsOf(Dataset<Row> answer) {
    Stream<List<Object>> rows =
        answer.collectAsList().stream()
            .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList());
    return (ordered ? rows : rows.sorted(Comparator.comparing(Object::toString))).toList();
  }
}
