package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.input.text.CsvOptions;
import io.authcsher.cli.input.text.CsvRecords;
import io.authcsher.cli.input.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.io.TempDir;

/** An Excel file. The damage goes into its XML, since a checksum guards the packed bytes. */
class WorkbookFuzzTest {
  private static final Map<String, String> PARTS = partsOfAWorkbook();
  private static final List<String> READ_PARTS =
      List.of(
          "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/sharedStrings.xml", "xl/workbook.xml");
  private static final Pattern VALUE = Pattern.compile("(?<==\")[^\"]*|(?<=>)[^<]+");

  @TempDir static Path folder;

  @FuzzTarget
  void sheet(byte[] input) {
    check(
        input,
        damage -> {
          Map<String, String> parts = new TreeMap<>(PARTS);
          parts.compute(
              damage.pick(READ_PARTS),
              (name, xml) -> damage.edited(xml, valid -> edit(valid, damage)));
          Path file = folder.resolve("input.xlsx");
          try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
              zip.putNextEntry(new ZipEntry(part.getKey()));
              zip.write(part.getValue().getBytes(UTF_8));
            }
          }
          TextFile sheet =
              TextFile.sheet(
                  file, CsvOptions.forSheet(Map.of()), new PrintWriter(Writer.nullWriter()));
          CsvRecords records = CsvRecords.of(sheet, List.of(), List.of(), List.of(), true);
          assertThat(records).hasSize((int) records.count());
        });
  }

  /** Most edits change one attribute or text, and so leave the XML well formed. */
  private static String edit(String xml, Damage damage) {
    List<MatchResult> values = VALUE.matcher(xml).results().toList();
    if (values.isEmpty() || damage.below(8) == 7) {
      return damage.editText(xml);
    }
    MatchResult value = damage.pick(values);
    String other =
        damage.below(4) == 3 ? damage.pick(values).group() : damage.editText(value.group());
    return xml.substring(0, value.start()) + other + xml.substring(value.end());
  }

  private static Map<String, String> partsOfAWorkbook() {
    try (XSSFWorkbook book = new XSSFWorkbook()) {
      Sheet sheet = book.createSheet("Pay");
      Row header = sheet.createRow(0);
      Row record = sheet.createRow(1);
      List<String> formats =
          List.of("General", "00000", "\"$\"#,##0.00", "0%", "dd/mm/yy hh:mm", "[h]:mm");
      for (int column = 0; column < formats.size(); column++) {
        header.createCell(column).setCellValue("c" + column);
        CellStyle style = book.createCellStyle();
        style.setDataFormat(book.createDataFormat().getFormat(formats.get(column)));
        Cell cell = record.createCell(column);
        cell.setCellStyle(style);
        cell.setCellValue(43_832.25);
      }
      record.getCell(0).setCellFormula("SUM(B2:C2)");
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      book.write(bytes);

      Map<String, String> parts = new TreeMap<>();
      ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes.toByteArray()));
      for (ZipEntry part = zip.getNextEntry(); part != null; part = zip.getNextEntry()) {
        parts.put(part.getName(), new String(zip.readAllBytes(), UTF_8));
      }
      return parts;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
