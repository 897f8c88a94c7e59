package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Packed files, other encodings, money and workbooks give the table that a clean file gives. */
class InputFormatsTest {
  static final String CLEAN = "site,pay,day\nZoë,1200.50,2020-01-02\n00501,-200.25,2020-11-30\n";
  static Cli cli;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  static Cli.Result put(Path file, String... flags) {
    return cli.run(
        Stream.concat(
                Stream.of("put", file.toString(), "t", "--overwrite", "--clear", "site"),
                Stream.of(flags))
            .toArray(String[]::new));
  }

  static String stored(Path file, String... flags) {
    Cli.Result result = put(file, flags);
    assertThat(result.status()).as(result.err()).isZero();
    return cli.run("get", "t").out();
  }

  static Path file(String name, byte[] bytes) throws IOException {
    Path file = cli.folder().resolve(name);
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      out.write(bytes);
    }
    return file;
  }

  @ParameterizedTest
  @CsvSource({"a.csv.gz,UTF-8", "a.csv,UTF-16LE", "a.csv,UTF-16BE", "A.TXT.gz,UTF-16LE"})
  void packedAndWideText(String name, Charset encoding) throws IOException {
    assertThat(stored(file(name, ("\ufeff" + CLEAN).getBytes(encoding)))).isEqualTo(CLEAN);
  }

  @Test
  void packedJsonLinesAndHalfAFile() throws IOException {
    Path file = file("a.jsonl.gz", "\ufeff{\"site\":\"a\",\"x\":1}".getBytes(UTF_16LE));
    assertThat(stored(file)).isEqualTo("site,x\na,1\n");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 4));
    assertThat(put(file).err()).contains("not a whole gzip file");
  }

  static Path payOf(String delimiter, String first, String second) throws IOException {
    return file(
        "money.csv",
        CLEAN
            .replace(",", delimiter)
            .replace("1200.50", '"' + first + '"')
            .replace("-200.25", '"' + second + '"')
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        ", | $1,200.50 | ($200.25)",
        ", | $ 1,200.50 | $ (200.25)",
        ", | USD 1200.50 | -$200.25",
        ", | 1,200.50 | (200.25)",
        ", | £1200.5 | 200.25-",
        ", | 1.200,50 € | -200,25 €",
        "; | 1\u202f200,50\u00a0€ | \u2212200,25 EUR",
        "; | CHF 1'200.50 | CHF-200.25",
        "; | R$ 1.200,50 | -R$ 200,25",
        "; | 1 200,50 zł | -200,25 zł"
      })
  void money(String delimiter, String first, String second) throws IOException {
    assertThat(stored(payOf(delimiter, first, second))).isEqualTo(CLEAN);
  }

  @Test
  void wholeDollarsAreNoFractions() throws IOException {
    assertThat(stored(payOf(",", "$1,200", "$ -"))).contains(",1200,", ",0,");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "$1.50 | €2.50 | one currency on line 2 and another on line 3",
        "$1.50 | CA$2.50 | one currency on line 2 and another on line 3",
        "1.200 € | 5 € | csv.decimal",
        "$1.50 | (-$2.50) | text on line 3",
        "$1.50 | $2.50M | text on line 3"
      })
  void unclearMoneyIsRefused(String first, String second, String cause) throws IOException {
    assertThat(put(payOf(",", first, second)).err()).contains(cause);
  }

  static Cell formatted(Cell cell, String format) {
    CellStyle style = cell.getSheet().getWorkbook().createCellStyle();
    style.setDataFormat(cell.getSheet().getWorkbook().createDataFormat().getFormat(format));
    cell.setCellStyle(style);
    return cell;
  }

  /** The table has a title, and starts in column B. */
  static Path workbook(Consumer<Sheet> change) throws IOException {
    Path file = cli.folder().resolve("pay.xlsx");
    try (XSSFWorkbook book = new XSSFWorkbook();
        OutputStream out = Files.newOutputStream(file)) {
      Sheet sheet = book.createSheet("Pay");
      sheet.createRow(0).createCell(1).setCellValue("Pay report");
      Row header = sheet.createRow(2);
      List<String> names = List.of("site", "pay", "day");
      names.forEach(name -> header.createCell(names.indexOf(name) + 1).setCellValue(name));
      Row first = sheet.createRow(3);
      first.createCell(1).setCellValue("Zoë");
      formatted(first.createCell(2), "\"$\"#,##0").setCellValue(Math.nextUp(1200.5));
      formatted(first.createCell(3), "dd/mm/yy").setCellValue(LocalDate.of(2020, 1, 2));
      Row second = sheet.createRow(4);
      formatted(second.createCell(1), "00000").setCellValue(501);
      second.createCell(2).setCellFormula("-801/4");
      second.getCell(2).setCellValue(-200.25);
      second.createCell(3).setCellValue("2020-11-30");
      formatted(sheet.createRow(9).createCell(7), "0.00");
      change.accept(sheet);
      book.write(out);
    }
    return file;
  }

  @Test
  void aWorkbookGivesItsOnlyVisibleSheetOrTheNamedOne() throws IOException {
    assertThat(
            stored(
                workbook(
                    sheet -> {
                      sheet.getWorkbook().createSheet("Lists");
                      sheet.getWorkbook().setSheetHidden(1, true);
                    })))
        .isEqualTo(CLEAN);
    Path two =
        workbook(
            sheet -> {
              sheet.getWorkbook().createSheet("Notes");
              sheet.getWorkbook().setSheetOrder("Notes", 0);
            });
    assertThat(put(two).err()).contains("'Notes', 'Pay'", "xlsx.sheet");
    assertThat(stored(two, "--option", "xlsx.sheet=pay")).isEqualTo(CLEAN);
  }

  @Test
  void aFormulaThatSumsItsColumnIsATotalWhateverItsResult() throws IOException {
    Path file = workbook(sheet -> sheet.createRow(5).createCell(2).setCellFormula("SUM(C4:C5)"));
    assertThat(put(file).err()).contains("Line 6 looks like a total", "xlsx.totals=skip");
    assertThat(stored(file, "--option", "xlsx.totals=skip")).isEqualTo(CLEAN);
  }

  @Test
  void whatAWorkbookLeavesUnclearIsRefused() throws IOException {
    assertThat(put(workbook(sheet -> sheet.createRow(5).createCell(2).setCellFormula("1+1"))).err())
        .contains("Line 6 has a formula in column 'pay'");
    assertThat(
            put(workbook(sheet -> formatted(sheet.getRow(4).getCell(2), "0.00\\ [$€-407]"))).err())
        .contains("one currency on line 4 and another on line 5");
    assertThat(put(file("text.xlsx", CLEAN.getBytes(UTF_8))).err()).contains("Excel workbook");
    assertThat(put(file("empty.xlsx", new byte[0])).err()).contains("is empty");
  }

  @Test
  void aPatternLeavesAWorkbooksOwnDatesAlone() throws IOException {
    Path file = workbook(sheet -> sheet.getRow(4).getCell(3).setCellValue("2020-30-11"));
    assertThat(stored(file, "--option", "xlsx.dateFormat=yyyy-dd-MM")).isEqualTo(CLEAN);
  }
}
