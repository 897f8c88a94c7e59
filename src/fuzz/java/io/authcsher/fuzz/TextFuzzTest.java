package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.ValueType.Kind;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.codec.Times;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.log.AsOf;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Fuzzes the parsers of what users type. */
class TextFuzzTest {
  private record Typed(ValueType type, String low, String high) {}

  private static final List<Typed> TYPED =
      List.of(
          new Typed(ValueType.DOUBLE, "-1.5", "2e10"),
          new Typed(ValueType.of(Kind.FLOAT), "0", "1"),
          new Typed(ValueType.of(Kind.BYTE), "-3", "100"),
          new Typed(ValueType.LONG, "0", "500"),
          new Typed(ValueType.decimal(38, 2), "0.01", "17.99"),
          new Typed(ValueType.of(Kind.DATE), "2020-01-01", "2030-01-01"),
          new Typed(ValueType.of(Kind.TIMESTAMP), "2020-01-01T00:00:00Z", "2030-01-01T12:00:00.5Z"),
          new Typed(ValueType.of(Kind.TIMESTAMP_NTZ), "2020-01-01T00:00", "2030-01-01T12:00:01"),
          new Typed(ValueType.BOOLEAN, "false", "true"),
          new Typed(ValueType.of(Kind.BINARY), "", "AAEC"));
  private static final List<Map<String, String>> READS =
      List.of(
          Map.of(
              "view",
              "sums",
              "groupBy",
              "day, `id`",
              "precision",
              "0.001",
              "depth",
              "2",
              "versionAsOf",
              "3"),
          Map.of("keyColumn", "id", "keys", "7, 3", "bootstrap", "false", "application", "party"),
          Map.of("keyColumn", "day", "keys", "2030-01-31"),
          Map.of("view", "clear", "timestampAsOf", "2030-01-31 12:00"));
  private static final Snapshot TABLE = table();

  @FuzzTarget
  void readOptions(byte[] input) {
    check(
        input,
        damage -> {
          ReadOptions options = ReadOptions.parse(damage.options(damage.pick(READS)));
          assertThat(options.visibleColumns(TABLE.schema())).contains(0);
          assertThat(options.candidates(TABLE)).hasSizeLessThan(2);
        });
  }

  @FuzzTarget
  void names(byte[] input) {
    check(
        input,
        damage -> {
          List<String> names = namesIn(damage.text("a, `b,``c` ,d"));
          assertThat(namesIn(Options.join(names))).isEqualTo(names);
        });
  }

  @FuzzTarget
  void time(byte[] input) {
    check(
        input,
        damage -> {
          switch (damage.below(3)) {
            case 0 -> assertThat(Times.duration(damage.text("7d")).isNegative()).isFalse();
            case 1 ->
                assertThat(
                        Times.deadline(
                            damage.text(damage.pick(List.of("90m", "2030-01-31T12:00:00+01:00"))),
                            Instant.EPOCH))
                    .isNotNull();
            default ->
                assertThat(AsOf.parse(damage.text(damage.pick(List.of("12", "2030-01-31")))))
                    .isNotEqualTo(AsOf.LATEST);
          }
        });
  }

  @FuzzTarget
  void location(byte[] input) {
    check(
        input,
        damage -> {
          Location location =
              Location.parse(
                  damage.text(
                      damage.pick(
                          List.of("s3a://bucket/lake/", "file:///lake/a/../b", "lake/table"))));
          assertThat(Location.parse(location.text())).isEqualTo(location);
        });
  }

  @FuzzTarget
  void declaration(byte[] input) {
    check(
        input,
        damage -> {
          Typed column = damage.pick(TYPED.subList(0, TYPED.size() - 2));
          Map<String, String> valid =
              new HashMap<>(Map.of("bounds", column.low() + ".." + column.high()));
          if (column.type().isFloatingPoint()) {
            valid.put("scale", "3");
          }
          Options options = new Options(damage.options(valid));
          Declaration declaration =
              new Declaration(
                  new Field("x", column.type()),
                  options.text("bounds"),
                  options.integer("scale"),
                  true,
                  null,
                  ZoneOffset.UTC);
          Fit fit = declaration.fit(null, Profile.EMPTY, true, null);
          assertThat(fit.encoding().valueDigits()).isBetween(1, 11);
          assertThat(
                  declaration.fit(
                      new Declaration.Earlier(fit.policy(), fit.encoding(), null),
                      Profile.EMPTY,
                      true,
                      null))
              .isEqualTo(fit);
        });
  }

  @FuzzTarget
  void value(byte[] input) {
    // Its callers know whose text it is, and turn these into their own messages.
    List<Class<?>> refusals =
        List.of(IllegalArgumentException.class, DateTimeException.class, ArithmeticException.class);
    check(
        input,
        refusals,
        damage -> {
          Typed column = damage.pick(TYPED);
          Object value = Values.fromText(column.type(), damage.text(column.high()));
          if (Values.fits(column.type(), value)) {
            assertThat(Values.fromText(column.type(), Values.toText(value))).isEqualTo(value);
          }
        });
  }

  @FuzzTarget
  void bins(byte[] input) {
    check(
        input,
        damage -> {
          Typed column = damage.pick(TYPED.subList(0, TYPED.size() - 2));
          Field field = new Field("x", column.type());
          List<String> values = namesIn(damage.text(column.high() + "," + column.low()));
          Bins bins =
              column.type().isFloatingPoint() || damage.below(2) == 0
                  ? Bins.declared(field, null, values, false, ZoneOffset.UTC)
                  : Bins.declared(field, values, null, false, ZoneOffset.UTC);
          assertThat(
                  bins.finder(field)
                      .applyAsInt(Values.fromText(field.type(), bins.values().get(0))))
              .isBetween(0, bins.count() - 1);
        });
  }

  private static List<String> namesIn(String text) {
    return new Options(Map.of("names", text)).names("names");
  }

  private static Snapshot table() {
    SignedLog log = new SignedLog();
    log.commit(Samples.firstCommit());
    return log.read();
  }
}
