package io.authcsher.cli.input.text;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import io.authcsher.cli.input.text.Line.Cell;
import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.poi.openxml4j.util.ZipSecureFile;
import org.apache.poi.ss.util.CellReference;
import org.apache.poi.util.XMLHelper;

/**
 * Streams the rows of a sheet from its XML. POI's own stream of rows gives a formula or its result,
 * and both are needed here.
 *
 * @param margin how many empty columns are left of the table
 * @param width how many cells every row has at least, since a sheet does not store empty ones
 */
record SheetLines(Path file, CsvOptions options, Workbook book, int margin, int width)
    implements Rows {
  private static final long MAX_ROW_BYTES = 4L * Line.MAX_CHARACTERS;

  static SheetLines of(Path file, CsvOptions options) {
    Workbook book = Workbook.open(file, options.sheet());
    List<Line> sample = new SheetLines(file, options, book, 0, 0).sample();
    int width = sample.stream().mapToInt(Line::width).max().orElse(0);
    int margin =
        (int)
            IntStream.range(0, width)
                .takeWhile(column -> sample.stream().allMatch(line -> line.cell(column).isBlank()))
                .count();
    return new SheetLines(file, options, book, margin, width);
  }

  @Override
  public boolean impliesDecimalPoints() {
    return false;
  }

  /** A sheet has blank rows wherever cells were once formatted, so they are never records. */
  @Override
  public Stream<Line> read(boolean keepBlank) {
    ZipSecureFile zip = null;
    try {
      zip = new ZipSecureFile(file.toFile());
      Cursor cursor = new Cursor(zip, zip.getInputStream(zip.getEntry(book.entry())));
      return Rows.untilEmpty(cursor::next)
          .filter(line -> line.number() > options.skip() && line.width() > 0)
          .map(this::withoutMargin)
          .onClose(() -> IOUtils.closeQuietly(cursor.zip));
    } catch (IOException | XMLStreamException | RuntimeException e) {
      IOUtils.closeQuietly(zip);
      throw Workbook.unreadable(file, e);
    }
  }

  private Line withoutMargin(Line line) {
    if (!IntStream.range(0, margin).allMatch(column -> line.cell(column).isBlank())) {
      throw new InvalidInputException(
          "Line %s has a cell to the left of the table. Move or remove it."
              .formatted(line.number()));
    }
    return new Line(
        line.number(),
        IntStream.range(margin, Math.max(width, line.width())).mapToObj(line::cell).toList());
  }

  private final class Cursor {
    private final ZipSecureFile zip;
    private final XMLStreamReader xml;
    private long row;
    private long rowBytes;

    Cursor(ZipSecureFile zip, InputStream bytes) throws XMLStreamException {
      this.zip = zip;
      this.xml =
          XMLHelper.newXMLInputFactory()
              .createXMLStreamReader(
                  new ProxyInputStream(bytes) {
                    @Override
                    protected void afterRead(int count) {
                      rowBytes += count;
                      if (rowBytes > MAX_ROW_BYTES) {
                        throw Line.tooLong(Math.max(1, row));
                      }
                    }
                  });
      while (!(xml.isStartElement() && isAt("sheetData"))) {
        xml.next();
      }
    }

    Optional<Line> next() {
      try {
        rowBytes = 0;
        if (xml.nextTag() == END_ELEMENT) {
          zip.close();
          return Optional.empty();
        }
        long number = Long.parseLong(attribute("r", Long.toString(row + 1)));
        if (number <= row) {
          throw new XMLStreamException("The rows are out of order.");
        }
        row = number;
        Line line = new Line(row, cells());
        if (line.characters() > Line.MAX_CHARACTERS) {
          throw Line.tooLong(row);
        }
        return Optional.of(line);
      } catch (IOException | XMLStreamException | RuntimeException e) {
        throw Workbook.unreadable(file, e);
      }
    }

    private List<Cell> cells() throws XMLStreamException {
      List<Cell> cells = new ArrayList<>();
      int column = -1;
      while (xml.next() != END_ELEMENT || !isAt("row")) {
        if (xml.isStartElement() && isAt("c")) {
          String place = attribute("r", "");
          column = place.isEmpty() ? column + 1 : new CellReference(place).getCol();
          if (column >= Line.MAX_CELLS) {
            throw Line.tooLong(row);
          }
          if (column < cells.size()) {
            throw new XMLStreamException("The cells are out of order.");
          }
          Cell cell = book.cells().read(stored(column));
          if (!cell.equals(Cell.EMPTY)) {
            while (cells.size() < column) {
              cells.add(Cell.EMPTY);
            }
            cells.add(cell);
          }
        }
      }
      return cells;
    }

    private SheetCells.Stored stored(int column) throws XMLStreamException {
      String type = attribute("t", "n");
      int style = Integer.parseInt(attribute("s", "0"));
      StringBuilder value = new StringBuilder();
      String formula = null;
      // Japanese text is followed by its pronunciation, which is not part of it.
      boolean pronunciation = false;
      for (int event = xml.next(); event != END_ELEMENT || !isAt("c"); event = xml.next()) {
        if (event == START_ELEMENT) {
          pronunciation |= isAt("rPh");
          if (isAt("f")) {
            formula = xml.getElementText();
          } else if (isAt(type.equals("inlineStr") ? "t" : "v") && !pronunciation) {
            value.append(xml.getElementText());
          }
        }
      }
      return new SheetCells.Stored(column, type, style, value.toString(), formula);
    }

    private boolean isAt(String element) {
      return xml.getLocalName().equals(element);
    }

    private String attribute(String name, String absent) {
      return Objects.requireNonNullElse(xml.getAttributeValue(null, name), absent);
    }
  }
}
