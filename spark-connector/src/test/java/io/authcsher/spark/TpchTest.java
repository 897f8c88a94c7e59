package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.spark.twins.Tpch;
import io.authcsher.spark.twins.TwinTables;
import java.io.IOException;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The queries of TPC-H with their validation parameters, on tables that declare nothing. */
@Tag("heavy")
class TpchTest {
  private static final Set<Integer> OPENING_RECORDS = Set.of(2, 10, 17, 18, 20, 22);

  @Test
  void twoQueriesGiveSparksRows() throws IOException {
    Tpch tpch = new Tpch(TwinTables.in(SPARK, LocalSpark.HOME), 0.01);
    assertGivesSparksRows(1, tpch);
    assertGivesSparksRows(15, tpch);
  }

  /** At a smaller scale, query 17 would find no part. */
  @TestFactory
  @Tag("slow")
  Stream<DynamicTest> allQueriesGiveSparksRows() {
    Tpch tpch = new Tpch(TwinTables.in(SPARK, LocalSpark.HOME), 0.02);
    System.out.println(TpcRun.HEADER);
    return TpcRun.picked(
            "tpch.queries", IntStream.rangeClosed(1, Tpch.QUERIES).mapToObj(String::valueOf))
        .map(
            name ->
                DynamicTest.dynamicTest(
                    "query " + name, () -> assertGivesSparksRows(Integer.parseInt(name), tpch)));
  }

  private static void assertGivesSparksRows(int number, Tpch tpch) throws IOException {
    TpcRun run =
        TpcRun.of(
            String.valueOf(number),
            tpch.prepare(number),
            tpch.twins().guarded(),
            tpch.twins().plain());
    assertThat(run.answer()).anySatisfy(row -> assertThat(row.anyNull()).isFalse());
    assertThat(run.opensRecords()).as("opens records").isEqualTo(OPENING_RECORDS.contains(number));
  }
}
