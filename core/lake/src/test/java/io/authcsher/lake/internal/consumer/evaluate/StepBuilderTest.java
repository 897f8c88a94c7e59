package io.authcsher.lake.internal.consumer.evaluate;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.sum;
import static io.authcsher.lake.TestQuery.term;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.internal.scheme.parameters.NoiseModel;
import io.authcsher.query.lower.Factor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepBuilderTest {
  @Test
  void aProductThatWasMultipliedOutTakesItsOwnTwoMultiplications(@TempDir Path folder) {
    TestLake lake = new TestLake(folder);
    List<Object[]> records =
        records(50, i -> record(1000 * i, i % 7 == 0 ? null : i % 11, i % 5 == 0 ? null : i % 9));
    lake.append(ints("price", "discount", "tax"), records);
    Factor hasDiscount = Factor.of(Factor.Kind.PRESENT, 1);
    Factor hasTax = Factor.of(Factor.Kind.PRESENT, 2);
    TestQuery query =
        new TestQuery(
            lake,
            sum(
                term("10000", value(0), hasDiscount, hasTax),
                term("100", value(0), value(2), hasDiscount),
                term("-100", value(0), value(1), hasTax),
                term("-1", value(0), value(1), value(2))));
    List<TestQuery.Entry> entries = TestQuery.all(50, 3);

    assertThat(query.run(entries)).isEqualTo(query.plainly(entries, List.of(records)));
    NoiseModel model = new NoiseModel(16_384, query.plan.target().primes());
    Schedule schedule = Schedule.of(query.plan.measures().get(0), query.plan.columns(), model);
    assertThat(multiplicationsIn(schedule.whole())).isEqualTo(2);
  }

  private static int multiplicationsIn(Step step) {
    return step.operands().stream().mapToInt(StepBuilderTest::multiplicationsIn).sum()
        + (step instanceof Step.Times ? 1 : 0);
  }
}
