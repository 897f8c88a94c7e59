package io.authcsher.lake.internal.producer;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.producer.commit.Change;
import io.authcsher.lake.internal.producer.files.RecordWriter;
import io.authcsher.lake.internal.producer.plan.WritePlan;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.RecordFilter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProducerTest {
  static final List<Field> FIELDS =
      List.of(new Field("name", ValueType.STRING), new Field("x", ValueType.DOUBLE));

  TestLake lake;
  Producer producer;

  @BeforeEach
  void makeHome(@TempDir Path folder) {
    lake = new TestLake(folder);
    producer = lake.home.producer();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clear=text,bytes",
        "clear=text,bytes,flag,tiny,small,int,long,float,decimal,date,time,local",
        "partitionBy=text,bytes,flag,tiny,small,int,long,float,decimal,date,time,local"
      })
  void everyTypeReadsBackAsTypedInEveryRole(String roles) {
    List<String> names =
        List.of(
            "flag", "tiny", "small", "int", "long", "float", "double", "decimal", "date", "time",
            "local", "text", "bytes");
    List<Field> fields =
        Arrays.stream(ValueType.Kind.values())
            .map(
                kind ->
                    new Field(
                        names.get(Arrays.asList(ValueType.Kind.values()).indexOf(kind)),
                        kind == ValueType.Kind.DECIMAL
                            ? ValueType.decimal(38, 2)
                            : ValueType.of(kind)))
            .toList();
    List<Object[]> records =
        List.of(
            record(
                true,
                Byte.MIN_VALUE,
                Short.MAX_VALUE,
                Integer.MIN_VALUE,
                Long.MAX_VALUE,
                17.99f,
                17.99,
                new BigDecimal("999999999999999999999999999999999999.99"),
                LocalDate.of(1899, 2, 28),
                Instant.parse("2020-01-17T16:57:19.000001Z"),
                LocalDateTime.parse("1960-01-01T00:00:00.5"),
                "Zoë, \"x\"\n",
                new byte[] {0, -1}),
            record(
                false,
                Byte.MAX_VALUE,
                Short.MIN_VALUE,
                Integer.MAX_VALUE,
                Long.MIN_VALUE,
                0.001f,
                0.001,
                new BigDecimal("-0.01"),
                LocalDate.EPOCH,
                Instant.EPOCH,
                LocalDateTime.parse("2020-01-01T00:00"),
                "",
                new byte[0]),
            new Object[fields.size()]);
    lake.append(fields, records, roles);
    assertThat(producer.read(TABLE)).containsExactlyElementsOf(records);
    assertThat(producer.fields(TABLE)).contains(fields);
  }

  @Test
  void theFourModes() {
    BiConsumer<WriteMode, Integer> write =
        (mode, value) ->
            producer.write(TABLE, ints("a"), mode, Map.of(), records(1, i -> record(value)));
    write.accept(WriteMode.IGNORE, 1);
    write.accept(WriteMode.IGNORE, 2);
    write.accept(WriteMode.APPEND, 3);
    assertThatThrownBy(() -> write.accept(WriteMode.ERROR_IF_EXISTS, 0))
        .hasMessageContaining("exists");
    assertThat(producer.read(TABLE)).containsExactly(record(1), record(3));
    write.accept(WriteMode.OVERWRITE, 4000);
    assertThat(producer.read(TABLE)).containsExactly(record(4000));
  }

  static Stream<Arguments> badWrites() {
    List<Field> renamed = List.of(FIELDS.get(0), new Field("y", ValueType.DOUBLE));
    List<Field> retyped = List.of(FIELDS.get(0), new Field("x", ValueType.LONG));
    return Stream.of(
        Arguments.of(
            WriteMode.APPEND,
            FIELDS,
            98765.5,
            options(),
            List.of("'x'", "outside its bounds", "'bounds.x'")),
        Arguments.of(
            WriteMode.APPEND, FIELDS, Double.NaN, options(), List.of("'x'", "NaN", "Replace")),
        Arguments.of(
            WriteMode.OVERWRITE,
            FIELDS,
            Double.NEGATIVE_INFINITY,
            options("clear=name"),
            List.of("'x'", "infinity")),
        Arguments.of(WriteMode.APPEND, FIELDS, null, options(), List.of("NULL", "'nullable.x'")),
        Arguments.of(WriteMode.APPEND, FIELDS, "98765", options(), List.of("'x'", "Double")),
        Arguments.of(
            WriteMode.OVERWRITE, FIELDS, 1.0, options(), List.of("'name'", "option 'clear'")),
        Arguments.of(
            WriteMode.OVERWRITE, FIELDS, 1.0, options("clear=nmae"), List.of("no column 'nmae'")),
        Arguments.of(WriteMode.APPEND, renamed, 1.0, options(), List.of("no column 'y'")),
        Arguments.of(
            WriteMode.APPEND,
            retyped,
            1L,
            options(),
            List.of("double in the table and long", "Cast")),
        Arguments.of(
            WriteMode.APPEND, FIELDS, 1.0, options("clear=name,x"), List.of("clear columns are")),
        Arguments.of(WriteMode.APPEND, FIELDS, 1.0, options("bounds.x=5..1"), List.of("LOW..HIGH")),
        Arguments.of(
            WriteMode.APPEND,
            FIELDS,
            1.0,
            options("bounds.x=0..1e999999999"),
            List.of("LOW..HIGH")),
        Arguments.of(
            WriteMode.APPEND,
            FIELDS,
            1.0,
            options("colour=red"),
            List.of("Unknown option 'colour'", "The options are")));
  }

  @ParameterizedTest(name = "{4}")
  @MethodSource("badWrites")
  void aBadWriteNamesItsCauseAndLeavesTheTableAsItWas(
      WriteMode mode,
      List<Field> fields,
      Object value,
      Map<String, String> options,
      List<String> message) {
    lake.append(
        FIELDS,
        records(3, i -> record("n", i * 1.5)),
        "clear=name",
        "bounds.x=0..9",
        "nullable.x=false");
    List<Path> before = TestLake.filesUnder(lake.folder);
    assertThatThrownBy(
            () -> producer.write(TABLE, fields, mode, options, records(1, i -> record("n", value))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(message.toArray(String[]::new))
        .hasMessageNotContaining("98765");
    assertThat(TestLake.filesUnder(lake.folder)).isEqualTo(before);
  }

  @Test
  void filesStoredBeforeABadValueAreRemoved() {
    lake.append(ints("a", "p"), List.of(), "partitionBy=p", "bounds.a=0..9");
    List<Path> before = TestLake.filesUnder(lake.folder);
    assertThatThrownBy(
            () -> lake.append(ints("a", "p"), records(300, i -> record(i / 299 * 10, i))))
        .hasMessageContaining("outside its bounds");
    assertThat(TestLake.filesUnder(lake.folder)).isEqualTo(before);
  }

  @Test
  void storedBytesHoldNoPlaintextEvenForTheKeeper() {
    int value = 0x5eC2e7a1;
    lake.append(ints("a"), records(4096, i -> record(value)), "bounds.a=0..2147483647");
    List<Path> stored = TestLake.filesUnder(lake.folder.resolve("lake"));
    assertThat(stored).contains(lake.shareFile(0));
    for (Path file : stored) {
      for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
        assertThat(
                TestLake.holds(
                    file, ByteBuffer.allocate(8).order(order).putInt(value).putInt(value).array()))
            .isFalse();
      }
      assertThat(TestLake.holds(file, Integer.toString(value).getBytes(UTF_8))).isFalse();
    }
    long[] shares = firstRow(lake.snapshot().files().get(0));
    for (int bit = 0; bit <= 31; bit++) {
      int position = bit;
      assertThat(Arrays.stream(shares).filter(share -> ((share >>> position) & 1) == 1).count())
          .isBetween(850L, 1200L);
    }
  }

  @Test
  void aRepeatedAttemptAtOneTaskUsesNewPads() {
    TableWriter tables = lake.wiring.tableWriter();
    WritePlan plan =
        tables
            .plan(
                lake.wiring.locate(TABLE),
                ints("a"),
                WriteMode.APPEND,
                options("bounds.a=0..2147483647", "nullable.a=false"),
                Source.UNKNOWN)
            .orElseThrow();
    List<DataFile> attempts = new ArrayList<>();
    for (int attempt = 0; attempt < 2; attempt++) {
      RecordWriter writer = tables.newWriter(plan, RecordFilter.ALL);
      records(200, i -> record(i)).forEach(writer::write);
      attempts.addAll(writer.finish());
    }
    tables.commit(plan, Change.adding(attempts));
    assertThat(firstRow(attempts.get(0))).doesNotContain(firstRow(attempts.get(1)));
  }

  @Test
  void fullStripesStoreAtTheSizeOfThePlainData() throws IOException {
    int count = 128 * 8192;
    Random random = new Random(1);
    lake.append(ints("a"), records(count, i -> record(random.nextInt())), "nullable.a=false");
    assertThat((double) Files.size(lake.shareFile(0)) / count).isBetween(4.125, 4.6);
    producer.write(
        TABLE,
        FIELDS.subList(1, 2),
        WriteMode.OVERWRITE,
        Map.of("bounds.x", "-9.2..9.2", "nullable.x", "false"),
        records(count, i -> record(Math.rint(1e12 * random.nextGaussian()) / 1e12)));
    assertThat((double) Files.size(lake.shareFile(0)) / count).isBetween(8.25, 9.2);
  }

  @Test
  void racingAppendsAllLand() {
    lake.append(ints("a"), List.of(), "bounds.a=0..99");
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 8)
            .mapToObj(
                n ->
                    CompletableFuture.runAsync(
                        () -> lake.append(ints("a"), records(1, i -> record(n))),
                        task -> new Thread(task).start()))
            .toList();
    writers.forEach(CompletableFuture::join);
    assertThat(producer.read(TABLE).map(values -> values[0]))
        .containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
  }

  @Test
  void aCommitThatWasNeverAcknowledgedIsUnseenAndBlocksNobody() throws IOException {
    lake.append(ints("a"), records(1, i -> record(1)));
    lake.append(ints("a"), records(1, i -> record(2)));
    Files.delete(TestLake.filesUnder(lake.folder.resolve("authority/heads")).get(1));
    lake.append(ints("a"), records(1, i -> record(3)));
    assertThat(producer.read(TABLE)).containsExactly(record(1), record(3));
  }

  @Test
  void anotherHomeDoesNotWriteOverATable(@TempDir Path other) {
    lake.append(ints("a"), records(1, i -> record(1)));
    String path = lake.snapshot().location().text();
    assertThatThrownBy(
            () ->
                Home.init(other)
                    .producer()
                    .write(path, ints("a"), WriteMode.OVERWRITE, Map.of(), List.of()))
        .hasMessageContaining("other keys");
  }

  private long[] firstRow(DataFile file) {
    Snapshot table = lake.snapshot();
    ShareLayout layout = file.layout(table.tableId(), table.schema());
    Secret storage = lake.wiring.keeperKeys().storageKeyOf("default", 0);
    return new ShareFile(layout, storage)
        .rows(lake.wiring.stores().at(table.location()), 0, layout.digits().get(0), 0)
        .read(0);
  }
}
