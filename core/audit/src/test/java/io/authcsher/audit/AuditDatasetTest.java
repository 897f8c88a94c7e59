package io.authcsher.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.audit.internal.dataset.DatasetWriter;
import io.authcsher.audit.internal.dataset.Manifest;
import io.authcsher.audit.internal.dataset.ReceiptFile;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.WrittenIds;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditDatasetTest {
  static final AuditKey KEY = AuditKey.generate(2048);
  static final List<Field> FIELDS =
      List.of(
          new Field("team", ValueType.STRING),
          new Field("pay", ValueType.decimal(9, 2)),
          new Field("hours", ValueType.decimal(4, 1)),
          new Field("bonus", ValueType.LONG),
          new Field("day", ValueType.of(ValueType.Kind.DATE)),
          new Field("rate", ValueType.DOUBLE));
  static final List<Object[]> RECORDS =
      List.of(
          record("red", "10.50", "2.0", Long.MAX_VALUE, 1, 0.1),
          record("red", "-3.25", "-1.5", Long.MAX_VALUE, 2, null),
          record("o'neil", null, "4", Long.MIN_VALUE, 3, -17.99),
          record(null, "9999999.99", null, null, 4, 1e15));
  static final AuditQuery BY_TEAM = AuditQuery.TOTAL.groupBy("TEAM");

  @TempDir Path folder;
  AuditDataset pay;

  static Object[] record(String team, String pay, String hours, Long bonus, int day, Double rate) {
    return new Object[] {
      team,
      pay == null ? null : new BigDecimal(pay),
      hours == null ? null : new BigDecimal(hours),
      bonus,
      LocalDate.of(2024, 1, day),
      rate
    };
  }

  AuditDataset at(String path) {
    return AuditDataset.at(folder.resolve(path).toString(), folder.resolve("no-home"), Map.of());
  }

  AuditDataset write(String path, AuditKey key) {
    at(path).write(key, FIELDS, Map.of("clear", "team,hours,day"), RECORDS);
    return at(path);
  }

  @BeforeEach
  void write() {
    pay = write("pay", KEY);
  }

  List<String> opened(AuditQuery query) {
    return pay.open(KEY, query, Receipt.fromBytes(pay.sum(query).toBytes())).groups().stream()
        .map(
            group ->
                group.key()
                    + " "
                    + group.count()
                    + " "
                    + group.sums().values().stream().map(BigDecimal::toPlainString).toList())
        .toList();
  }

  Path fileEnding(String end) throws IOException {
    try (Stream<Path> files = Files.walk(folder.resolve("pay"))) {
      return files.filter(file -> file.toString().endsWith(end)).findFirst().orElseThrow();
    }
  }

  @Test
  void packedColumnsSumExactlyByGroup() {
    assertThat(opened(BY_TEAM))
        .containsExactly(
            "[null] 1 [9999999.99, 0, 1000000000000000.000000000]",
            "[o'neil] 1 [0.00, -9223372036854775808, -17.990000000]",
            "[red] 2 [7.25, 18446744073709551614, 0.100000000]");
    assertThat(opened(AuditQuery.TOTAL.weight("hours * -0.5").where("team = 'red'")))
        .containsExactly("[] 2 [-12.9375, -2305843009213693951.75, -0.10000000000]");
    assertThat(opened(AuditQuery.TOTAL.where("hours > 99")))
        .containsExactly("[] 0 [0.00, 0, 0.000000000]");
    assertThat(opened(BY_TEAM.where("hours > 99"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "team <> 'red' | 1",
        "NOT team = 'red' | 1",
        "team IS NULL OR team = 'o''neil' | 2",
        "`team` is not null and not (hours < 0) | 2",
        "hours BETWEEN -1.5 AND 2 AND day >= '2024-01-02' | 1",
        "team NOT IN ('red', 'blue') | 1",
        "hours = 4.000 OR hours <= -1.49 AND team != 'x' | 2"
      })
  void filtersFollowSql(String where, long records) {
    AuditQuery query = AuditQuery.TOTAL.where(where);
    assertThat(pay.verify(KEY.publicKey(), query, pay.sum(query)).groups())
        .singleElement()
        .extracting(Totals.Group::count)
        .isEqualTo(records);
  }

  @Test
  void badQueriesNameTheirCause() {
    Map.of(
            AuditQuery.TOTAL.where("pay > 3"), "'pay' is not a clear column",
            AuditQuery.TOTAL.where("team > 9"), "single quotes after character 6",
            AuditQuery.TOTAL.where("day = '01/02/2024'"), "a date for column 'day'",
            AuditQuery.TOTAL.where("team = 'a'; DROP"), "nothing more",
            AuditQuery.TOTAL.where("(".repeat(5000)), "less nesting",
            AuditQuery.TOTAL.weight("team"), "cannot be a weight",
            AuditQuery.TOTAL.weight("9223372036854775807"), "room for 64",
            AuditQuery.TOTAL.groupBy("bonus"), "not a clear column")
        .forEach(
            (query, cause) ->
                assertThatThrownBy(() -> pay.sum(query))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining(cause));
    assertThatThrownBy(() -> AuditQuery.TOTAL.where("x".repeat(70_000)))
        .hasMessageContaining("65,536");
  }

  @Test
  void aVerifierRefusesASumThatCouldHaveOverflowed() {
    AuditQuery heavy = AuditQuery.TOTAL.weight("9223372036854775807");
    ReceiptFile honest = pay.sum(AuditQuery.TOTAL).file;
    Receipt claimed =
        new Receipt(
            new ReceiptFile(
                new ReceiptFile.Header(
                    honest.header().dataset(), heavy.stated(), honest.header().groups()),
                honest.sums()));
    assertThatThrownBy(() -> pay.verify(KEY.publicKey(), heavy, claimed))
        .hasMessageContaining("room for 64");
  }

  @Test
  void aServerCannotChooseTheQueryTheGroupsOrTheDataset() {
    ReceiptFile honest = pay.sum(BY_TEAM).file;

    List<byte[]> sums = honest.sums();
    Map.of(
            pay.sum(BY_TEAM.where("hours > 0")).file,
            "answers another query",
            write("old/pay", KEY).sum(BY_TEAM).file,
            "another dataset",
            new ReceiptFile(honest.header(), sums.subList(1, 3)),
            "its groups",
            new ReceiptFile(honest.header(), List.of(sums.get(1), sums.get(0), sums.get(2))),
            "a sum is not",
            new ReceiptFile(honest.header(), pay.sum(BY_TEAM.weight("2")).file.sums()),
            "a sum is not",
            new ReceiptFile(honest.header(), at("old/pay").sum(BY_TEAM).file.sums()),
            "a sum is not",
            new ReceiptFile(honest.header(), List.of(sums.get(0), sums.get(1), new byte[3])),
            "a sum is not")
        .forEach(
            (forged, cause) -> {
              assertThatThrownBy(() -> pay.verify(KEY.publicKey(), BY_TEAM, new Receipt(forged)))
                  .isInstanceOf(IntegrityException.class)
                  .hasMessageContaining(cause);
              assertThatThrownBy(() -> pay.open(KEY, BY_TEAM, new Receipt(forged)))
                  .hasMessageContaining(cause);
            });
  }

  @Test
  void onlyTheOwnersSignatureUnderTheRightNameCounts() throws IOException {
    AuditDataset theirs = write("theirs/pay", AuditKey.generate(2048));
    assertThatThrownBy(() -> theirs.verify(KEY.publicKey(), BY_TEAM, theirs.sum(BY_TEAM)))
        .hasMessageContaining("not signed with that key");

    Receipt receipt = pay.sum(BY_TEAM);
    UUID id = pay.verify(KEY.publicKey(), BY_TEAM, receipt).dataset();
    assertThat(pay.withId(id).open(KEY, BY_TEAM, receipt).dataset()).isEqualTo(id);
    AuditDataset lastYears = write("old/pay", KEY).withId(id);
    assertThatThrownBy(() -> lastYears.verify(KEY.publicKey(), BY_TEAM, lastYears.sum(BY_TEAM)))
        .hasMessageContaining("another dataset of that name");

    Path manifest = fileEnding(".manifest");
    Files.copy(
        manifest, Files.createDirectory(folder.resolve("bonus")).resolve(manifest.getFileName()));
    assertThatThrownBy(() -> at("bonus").verify(KEY.publicKey(), BY_TEAM, receipt))
        .hasMessageContaining("under the name 'pay'");

    Files.writeString(
        manifest,
        Files.readString(manifest, ISO_8859_1).replace("\"scale\":2,", "\"scale\":1,"),
        ISO_8859_1);
    assertThatThrownBy(() -> pay.verify(KEY.publicKey(), BY_TEAM, receipt))
        .hasMessageContaining("not signed with that key");
  }

  @Test
  void changedPartsAreCaughtAndAVerifierNeedsNoCipher() throws IOException {
    Receipt receipt = pay.sum(BY_TEAM);
    Files.delete(fileEnding(".ciphers"));
    assertThatThrownBy(() -> pay.sum(BY_TEAM))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining(".ciphers is missing");
    assertThat(pay.verify(KEY.publicKey(), BY_TEAM, receipt).groups())
        .hasSize(3)
        .allMatch(group -> group.sums().isEmpty());

    Path clear = fileEnding(".clear");
    Files.writeString(clear, Files.readString(clear, ISO_8859_1).replace("2.0", "3.0"), ISO_8859_1);
    assertThatThrownBy(() -> pay.verify(KEY.publicKey(), BY_TEAM, receipt))
        .hasMessageContaining("not the one that its owner signed");
  }

  @Test
  void damagedBytesGetAClearError() throws IOException {
    Random random = new Random(1);
    Path manifest = fileEnding(".manifest");
    Receipt receipt = pay.sum(BY_TEAM);
    Map<byte[], ThrowingConsumer<byte[]>> readers =
        Map.of(
            receipt.toBytes(),
            Receipt::fromBytes,
            KEY.publicKey().toBytes(),
            AuditPublicKey::fromBytes,
            Files.readAllBytes(manifest),
            bytes -> {
              Files.write(manifest, bytes);
              pay.verify(KEY.publicKey(), BY_TEAM, receipt);
            });
    readers.forEach(
        (whole, reader) -> {
          for (int round = 0; round < 200; round++) {
            byte[] bytes =
                Arrays.copyOf(
                    whole, round % 4 == 0 ? 1 + random.nextInt(whole.length - 1) : whole.length);
            bytes[random.nextInt(bytes.length)] ^= (byte) (16 << random.nextInt(3));
            assertThatThrownBy(() -> reader.accept(bytes)).isInstanceOf(IntegrityException.class);
          }
        });
    assertThatThrownBy(() -> Receipt.fromBytes(new byte[ReceiptFile.MAX_BYTES + 1]))
        .hasMessageContaining("64 MB");
  }

  @Test
  void anIndexCannotBeCommittedTwiceNorADatasetReplaced() {
    DatasetWriter writer =
        DatasetWriter.plan(
            Place.of(Settings.of(folder), "twice"),
            KEY.numbers,
            FIELDS,
            new Options(Map.of("clear", "team,day")));
    Manifest.Part part = writer.write(RECORDS.iterator()).get(0);
    assertThatThrownBy(
            () ->
                writer.commit(new WrittenIds(folder.resolve("written")), () -> List.of(part, part)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThat(writer.place().store().walk("")).isEmpty();
    assertThatThrownBy(() -> write("pay", KEY)).hasMessageContaining("never changes");
  }

  @Test
  void whatCannotBeStoredIsRefusedAndLeavesNothing() {
    List<Field> wide =
        IntStream.range(0, 16).mapToObj(i -> new Field("c" + i, ValueType.LONG)).toList();
    assertThatThrownBy(() -> at("x").write(KEY, wide, Map.of(), List.of()))
        .hasMessageContaining("take 2064 bits");
    assertThatThrownBy(() -> at("x").write(KEY, FIELDS, Map.of(), RECORDS))
        .hasMessageContaining("'team' is a string");
    assertThatThrownBy(() -> at("x").write(KEY, wide, Map.of("bounds.c0", "1"), List.of()))
        .hasMessageContaining("Unknown option");
    for (double value : new double[] {Double.NaN, 1e30}) {
      assertThatThrownBy(
              () ->
                  at("x")
                      .write(
                          KEY,
                          FIELDS.subList(5, 6),
                          Map.of(),
                          List.<Object[]>of(new Object[] {value})))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("'rate'");
    }
    assertThatThrownBy(() -> AuditKey.generate(1024)).hasMessageContaining("3072 or 2048");
    assertThat(folder.resolve("x")).doesNotExist();
  }

  @Test
  void keysSurviveTheirFiles() {
    KEY.save(folder.resolve("keys/owner.key"));
    assertThat(AuditKey.load(folder.resolve("keys/owner.key")).publicKey().fingerprint())
        .isEqualTo(AuditPublicKey.fromBytes(KEY.publicKey().toBytes()).fingerprint());
    assertThatThrownBy(() -> KEY.save(folder.resolve("keys/owner.key")))
        .hasMessageContaining("never overwritten");
  }
}
