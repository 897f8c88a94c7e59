package io.authcsher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.process.Children;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that would fill the memory are refused, in a child process with a heap of 256 MB. */
@Tag("heavy")
class InputLimitsTest {
  private static final String TOO_LONG = "has over 2,000,000 characters or 16,384 cells";
  private static final String SHEET = "xl/worksheets/sheet1.xml";
  private static final String ROW = "<worksheet><sheetData><row>";
  private static final int HUNDRED_MILLION = 100_000_000;

  @TempDir Path folder;

  /** Stores each file that follows the home, and prints a line for each. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      PrintWriter out = new PrintWriter(System.out, true, UTF_8);
      for (String file : List.of(arguments).subList(1, arguments.length)) {
        Main.run(out, out, "put", file, "t", "--home", arguments[0]);
      }
    }
  }

  private record Filling(String start, String unit, int times) {
    void writeTo(OutputStream out) throws IOException {
      out.write(start.getBytes(UTF_8));
      byte[] block = unit.repeat(10_000).getBytes(UTF_8);
      for (int written = 0; written < times; written += 10_000) {
        out.write(block);
      }
    }
  }

  @Test
  void hugeLinesAndBombs() throws IOException, InterruptedException {
    Filling longLine = new Filling("a,b\n1,", "x", HUNDRED_MILLION);
    Filling longCell = new Filling(ROW + "<c t=\"inlineStr\"><is><t>", "x", HUNDRED_MILLION);
    Map<Path, String> causes = new LinkedHashMap<>();
    causes.put(text("long.csv", longLine), "Line 2 " + TOO_LONG);
    causes.put(text("long.csv.gz", longLine), "Line 2 " + TOO_LONG);
    causes.put(text("wide.csv", new Filling("", "1,", 5_000_000)), TOO_LONG);
    causes.put(text("wide.tsv", new Filling("a\tb\n", "\t", 5_000_000)), TOO_LONG);
    causes.put(text("quote.csv", new Filling("a,b\n1,\"", "1,2\n", 5_000_000)), TOO_LONG);
    causes.put(text("long.jsonl.gz", new Filling("{\"a\":\"", "x", HUNDRED_MILLION)), TOO_LONG);
    causes.put(text("bomb.csv.gz", new Filling("a\n", " ".repeat(999) + "\n", 100_000)), "unpacks");
    causes.put(workbook("bomb.xlsx", SHEET, longCell, Deflater.BEST_SPEED), "unpacks");
    causes.put(workbook("long.xlsx", SHEET, longCell, Deflater.NO_COMPRESSION), TOO_LONG);
    causes.put(
        workbook("wide.xlsx", SHEET, new Filling(ROW, "<c/>", 5_000_000), Deflater.NO_COMPRESSION),
        TOO_LONG);
    causes.put(
        workbook(
            "texts.xlsx",
            "xl/sharedStrings.xml",
            new Filling("<sst><si><t>", "x", HUNDRED_MILLION),
            Deflater.NO_COMPRESSION),
        "unpacks");
    causes.put(
        workbook(
            "styles.xlsx",
            "xl/styles.xml",
            new Filling("<styleSheet>", "<a/>", 5_000_000),
            Deflater.NO_COMPRESSION),
        "unpacks");

    List<String> messages = putAll(List.copyOf(causes.keySet()));

    assertThat(messages)
        .zipSatisfy(
            List.copyOf(causes.values()), (message, cause) -> assertThat(message).contains(cause));
  }

  private Path text(String name, Filling filling) throws IOException {
    try (OutputStream plain = Files.newOutputStream(folder.resolve(name));
        OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
      filling.writeTo(out);
    }
    return folder.resolve(name);
  }

  private Path workbook(String name, String part, Filling filling, int level) throws IOException {
    ByteArrayOutputStream honest = new ByteArrayOutputStream();
    try (XSSFWorkbook book = new XSSFWorkbook()) {
      book.createSheet().createRow(0).createCell(0).setCellValue("a");
      book.write(honest);
    }
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(honest.toByteArray()));
        ZipOutputStream out =
            new ZipOutputStream(
                new BufferedOutputStream(Files.newOutputStream(folder.resolve(name))))) {
      out.setLevel(level);
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        if (entry.getName().equals(part)) {
          filling.writeTo(out);
        } else {
          in.transferTo(out);
        }
      }
    }
    return folder.resolve(name);
  }

  private List<String> putAll(List<Path> files) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.addAll(List.of(Children.tool("java"), "-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
    command.add(Cli.withHome(folder).folder().resolve("home").toString());
    files.forEach(file -> command.add(file.toString()));
    Path out = folder.resolve("out");
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(out.toFile()).start();
    try {
      assertThat(child.waitFor()).as(Files.readString(out)).isZero();
    } finally {
      child.destroyForcibly();
    }
    return Files.readAllLines(out);
  }
}
