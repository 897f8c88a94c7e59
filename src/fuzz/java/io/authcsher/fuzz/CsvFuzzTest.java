package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.input.text.CsvOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.input.text.StoredColumn;
import io.authcsher.cli.input.text.TextFile;
import io.authcsher.lake.Field;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.encoding.Values;
import java.io.ByteArrayOutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.io.TempDir;

/** The command line's text readers, from their options to typed records. */
class CsvFuzzTest {
  private record Sample(String text, Map<String, String> options) {}

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample(
              "id,name,amount,day\n1,\"a,b\",17.99,2030-01-31\n7,c,NA,2030/2/1 9:30\n", Map.of()),
          new Sample(
              """
              Title

              id;amount;ok;at
              1;1.234,5;true;2030-01-31T12:00:00Z
              2;-inf;;2030-01-31 12:00+01
              """,
              Map.of()),
          new Sample(
              "id,who,amount,fee\n1,a,\"$1,200.50\",2 €\n2,b,($200.25),3-\n,Total,\"$1,000.25\",\n",
              Map.of("csv.totals", "skip", "type.amount", "decimal(12,2)")),
          new Sample(
              "left out\n1e3\t31/01/2030\n2,5\t01/02/2030\n",
              Map.of(
                  "csv.header",
                  "false",
                  "csv.delimiter",
                  "tab",
                  "csv.decimal",
                  "comma",
                  "csv.dateFormat",
                  "dd/MM/yyyy",
                  "csv.encoding",
                  "windows-1252",
                  "csv.skip",
                  "1")));
  private static final List<List<StoredColumn>> TABLES =
      List.of(
          List.of(),
          List.of(
              new StoredColumn(new Field("id", ValueType.INT), true, false, () -> Stream.of(1)),
              new StoredColumn(
                  new Field("amount", ValueType.DOUBLE), false, false, Stream::empty)));

  @TempDir static Path folder;

  @FuzzTarget
  void file(byte[] input) {
    check(
        input,
        damage -> {
          Sample sample = damage.pick(SAMPLES);
          byte[] bytes = damage.text(sample.text()).getBytes(UTF_8);
          Path file =
              Files.write(
                  folder.resolve("input.csv"), damage.below(4) == 3 ? damage.bytes(bytes) : bytes);
          CsvOptions options =
              CsvOptions.parse(
                  damage.below(2) == 1 ? damage.options(sample.options()) : sample.options());
          TextFile csv = TextFile.csv(file, options, new PrintWriter(Writer.nullWriter()));
          CsvRecords records = CsvRecords.of(csv, List.of(), List.of(), damage.pick(TABLES), true);
          long count = 0;
          for (Object[] values : records) {
            count++;
            for (int i = 0; i < values.length; i++) {
              assertThat(
                      values[i] == null || Values.fits(records.fields().get(i).type(), values[i]))
                  .isTrue();
            }
          }
          assertThat(count).isEqualTo(records.count());
        });
  }

  @FuzzTarget
  void jsonLines(byte[] input) {
    check(
        input,
        damage -> {
          Path file =
              Files.write(
                  folder.resolve("input.json"),
                  damage
                      .text(
                          "{\"id\":1,\"amount\":17.99,\"day\":\"2 Jan 2030\"}\n"
                              + "{\"ok\":true,\"id\":null}")
                      .getBytes(UTF_8));
          CsvRecords records =
              CsvRecords.of(
                  TextFile.jsonLines(
                      file, CsvOptions.forJson(Map.of()), new PrintWriter(Writer.nullWriter())),
                  List.of(),
                  List.of(),
                  damage.pick(TABLES),
                  true);
          assertThat(records).hasSize((int) records.count());
        });
  }

  @FuzzTarget
  void packedFile(byte[] input) {
    check(
        input,
        damage -> {
          byte[] text = SAMPLES.get(0).text().getBytes(damage.pick(List.of(UTF_8, UTF_16)));
          ByteArrayOutputStream packed = new ByteArrayOutputStream();
          try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(damage.bytes(text));
          }
          byte[] bytes = packed.toByteArray();
          Path file =
              Files.write(
                  folder.resolve("input.csv.gz"),
                  damage.below(2) == 1 ? damage.bytes(bytes) : bytes);
          TextFile csv =
              TextFile.csv(file, CsvOptions.parse(Map.of()), new PrintWriter(Writer.nullWriter()));
          CsvRecords records = CsvRecords.of(csv, List.of(), List.of(), List.of(), true);
          assertThat(records).hasSize((int) records.count());
        });
  }
}
