package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.fuzz.FuzzTarget;
import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Profile;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

class WriteOptionsFuzzTest {
  private static final Bins ONE_BIN = new Bins(false, List.of("0"), false);
  private static final List<Field> FIELDS =
      List.of(
          new Field("x", ValueType.DOUBLE),
          new Field("id", ValueType.LONG),
          new Field("a,b", ValueType.INT));
  private static final Map<String, String> OPTIONS =
      Map.of(
          "clear",
          "id",
          "partitionBy",
          "`a,b`",
          "index",
          "id",
          "batched",
          "true",
          "stripe.depth",
          "4",
          "stripe.lanes",
          "64",
          "partitionOverwriteMode",
          "dynamic",
          "bounds.x",
          "0..500",
          "scale.x",
          "2",
          "nullable.x",
          "true");

  private static final Map<String, String> GROWTH =
      Map.of(
          "buckets.x", "0.5,18",
          "categories.id", "7,3",
          "bounds.id", "tight",
          "renamed", "x",
          "widenTypes", "true",
          "otherProducers", "keep");

  @FuzzTarget
  void writeOptions(byte[] input) {
    check(
        input,
        damage -> {
          WriteOptions options =
              WriteOptions.parse(
                  FIELDS,
                  damage.options(damage.pick(List.of(OPTIONS, GROWTH))),
                  ZoneOffset.UTC,
                  OtherProducers.REFUSE);
          assertThat(options.roles()).hasSameSizeAs(FIELDS);
          options
              .declarations()
              .forEach(
                  column ->
                      assertThat(column.fit(null, Profile.EMPTY, true, ONE_BIN).encoding().width())
                          .isBetween(1, 2 * Long.SIZE));
        });
  }
}
