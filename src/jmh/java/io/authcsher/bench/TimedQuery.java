package io.authcsher.bench;

import io.authcsher.spark.Application;
import io.authcsher.spark.AuthCsher;
import io.authcsher.spark.internal.exec.ResultFrames;
import io.authcsher.spark.twins.RankedRows;
import io.authcsher.spark.twins.TwinTables;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A query from its text to its opened rows. Every answer is checked against plain Spark's. */
final class TimedQuery {
  private final TwinTables tables;
  private final String sql;
  private final RankedRows expected;
  private final List<Cost> ours = new ArrayList<>();
  private final List<Cost> spark = new ArrayList<>();

  TimedQuery(TwinTables tables, String sql) {
    this.tables = tables;
    this.sql = sql;
    this.expected = RankedRows.of(tables.plain().sql(sql));
  }

  /** The queries take turns, so that a slow minute of the machine falls on all of them. */
  static void time(Iterable<TimedQuery> queries, int rounds) {
    for (int round = -rounds; round < rounds; round++) {
      for (TimedQuery query : queries) {
        Cost cost = query.run();
        Cost plain = Cost.of(() -> query.tables.plain().sql(query.sql).collectAsList());
        if (round >= 0) {
          query.ours.add(cost);
          query.spark.add(plain);
        }
      }
    }
  }

  Cost run() {
    List<Row> answer = new ArrayList<>();
    Cost cost = Cost.of(() -> answer.addAll(open().collectAsList()));
    expected.assertAllow(answer);
    return cost;
  }

  Cost ours() {
    return Cost.median(ours);
  }

  Cost spark() {
    return Cost.median(spark);
  }

  private Dataset<Row> open() {
    Dataset<Row> result = AuthCsher.sql(tables.guarded(), sql);
    // A query of plain tables alone has nothing to open.
    return ResultFrames.isSigned(result) ? Application.only().open(result) : result;
  }
}
