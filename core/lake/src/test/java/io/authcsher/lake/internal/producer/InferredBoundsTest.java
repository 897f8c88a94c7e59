package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that what nobody declared follows the data, and shows little of it. */
class InferredBoundsTest {
  static final List<Field> DOUBLES = List.of(new Field("x", ValueType.DOUBLE));
  TestLake lake;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  Encoding encodingOf(String table, String option, Object... values) {
    lake.home
        .producer()
        .write(
            table,
            ints("a"),
            WriteMode.APPEND,
            option.isEmpty() ? Map.of() : options(option),
            records(values.length, i -> record(values[i])));
    return lake.wiring.producerLog().read(lake.wiring.locate(table)).files().get(0).encoding(0);
  }

  @Test
  void theyShowNoZerosSignsOrNullsUnlessTheyAreTight() {
    Encoding usual = encodingOf("zeros", "", 0, 0);
    assertThat(usual.range().toText(ValueType.INT)).isEqualTo("-128..127");
    assertThat(encodingOf("signs", "", -128, 127)).isEqualTo(usual);
    assertThat(encodingOf("nulls", "", 17, null)).isEqualTo(usual);
    assertThat(encodingOf("large", "", 128).range().toText(ValueType.INT))
        .isEqualTo("-32768..32767");
    assertThat(encodingOf("tight", "bounds.a=tight", 3, 17).range().toText(ValueType.INT))
        .isEqualTo("3..17");
  }

  @Test
  void noAppendFailsOnThem() {
    List<Object> values = Arrays.asList(17, 100, null, Integer.MIN_VALUE, 1);
    values.forEach(value -> lake.append(ints("a"), records(1, i -> record(value))));
    assertThat(lake.firstColumn()).isEqualTo(values);
    assertThat(lake.sum("a", "precision=exact"))
        .isEqualTo(BigDecimal.valueOf(118L + Integer.MIN_VALUE));
    assertThat(lake.snapshot().files().get(4).encoding(0))
        .isEqualTo(lake.snapshot().files().get(3).encoding(0));
  }

  @Test
  void allFilesOfAWriteHaveTheSameBounds() {
    lake.append(ints("a", "p"), List.of(), "partitionBy=p");
    lake.append(ints("a", "p"), records(3, i -> record(i == 1 ? 1_000_000 : 1, i)));
    assertThat(Snapshot.encodingsOf(0, lake.snapshot().files())).hasSize(1);
  }

  @Test
  void doublesReadBackEqualInOneWriteOrInSeveral() {
    List<Object> values = List.of(3e-13, 1.0 / 3, 2.5e8);
    lake.append(DOUBLES, records(3, i -> record(values.get(i))));
    assertThat(lake.firstColumn()).isEqualTo(values);
    lake.append(DOUBLES, records(2, i -> record(i == 0 ? Math.PI * 1e-40 : -Math.E * 1e25)));
    lake.upkeep().rewrite();
    assertThat(lake.firstColumn())
        .containsExactlyInAnyOrder(3e-13, 1.0 / 3, 2.5e8, Math.PI * 1e-40, -Math.E * 1e25);
  }

  @Test
  void doublesPastTheLimitAreRefusedUnlessRoundingIsAskedFor() {
    List<Object[]> wide = List.of(record(1e-100), record(2.5e8));
    assertThatThrownBy(() -> lake.append(DOUBLES, wide))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("320 bits", "'scale.x'");
    lake.append(DOUBLES, wide, "scale.x=2");
    assertThat(lake.firstColumn()).containsExactly(0.0, 2.5e8);
  }

  @Test
  void aDayThatEndsTheBoundsOfTimesIsIncludedWhole() {
    List<Field> times = List.of(new Field("t", ValueType.of(ValueType.Kind.TIMESTAMP)));
    lake.append(
        times,
        records(1, i -> record(Instant.parse("2020-12-31T23:59:59.999999Z"))),
        "bounds.t=2020-01-01 00:00:00..2020-12-31");
    assertThatThrownBy(
            () ->
                lake.append(times, records(1, i -> record(Instant.parse("2021-01-01T00:00:00Z")))))
        .hasMessageContaining("2020-01-01T00:00:00Z..2020-12-31T23:59:59.999999Z");
  }
}
