package io.authcsher.cli.input.text;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.poi.ooxml.POIXMLTypeLoader;
import org.apache.poi.openxml4j.exceptions.OpenXML4JException;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackageAccess;
import org.apache.poi.openxml4j.opc.PackagePart;
import org.apache.poi.openxml4j.opc.PackageRelationshipTypes;
import org.apache.poi.openxml4j.util.ZipSecureFile;
import org.apache.poi.xssf.eventusermodel.ReadOnlySharedStringsTable;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.xmlbeans.XmlException;
import org.jspecify.annotations.Nullable;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTSheet;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.CTWorkbook;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.STSheetState;
import org.openxmlformats.schemas.spreadsheetml.x2006.main.WorkbookDocument;
import org.xml.sax.SAXException;

/**
 * Holds what must be in memory to read one sheet of an Excel workbook.
 *
 * @param entry the sheet's name within the zip file
 */
record Workbook(String entry, SheetCells cells) {
  // Parts that are held in memory take many times their size, so the heap sets their limits.
  private static final int HEAP_PER_XML_BYTE = 64;
  private static final int HEAP_PER_TEXT_BYTE = 16;
  private static final long MAX_SHEET_BYTES = 0xFFFF_FFFFL;

  /** Opens the sheet of that name, or the only one that is visible. */
  static Workbook open(Path file, @Nullable String sheetName) {
    long heap = Runtime.getRuntime().maxMemory();
    // POI has one limit for all parts, which it checks as each is unpacked.
    ZipSecureFile.setMaxEntrySize(heap / HEAP_PER_XML_BYTE);
    OPCPackage parts = null;
    try {
      parts = OPCPackage.open(file.toFile(), PackageAccess.READ);
      XSSFReader reader = new XSSFReader(parts);
      PackagePart main =
          parts.getPartsByRelationshipType(PackageRelationshipTypes.CORE_DOCUMENT).get(0);
      CTWorkbook book;
      try (InputStream xml = main.getInputStream()) {
        book =
            WorkbookDocument.Factory.parse(xml, POIXMLTypeLoader.DEFAULT_XML_OPTIONS).getWorkbook();
      }
      CTSheet sheet = choose(book.getSheets().getSheetList(), sheetName);
      String entry =
          main.getRelatedPart(main.getRelationship(sheet.getId())).getPartName().getName();
      var styles = reader.getStylesTable();
      ZipSecureFile.setMaxEntrySize(Math.min(MAX_SHEET_BYTES, heap / HEAP_PER_TEXT_BYTE));
      return new Workbook(
          entry.substring(1),
          new SheetCells(
              new ReadOnlySharedStringsTable(parts, false),
              styles,
              book.isSetWorkbookPr() && book.getWorkbookPr().getDate1904()));
    } catch (IOException | OpenXML4JException | XmlException | SAXException | RuntimeException e) {
      throw unreadable(file, e);
    } finally {
      ZipSecureFile.setMaxEntrySize(MAX_SHEET_BYTES);
      if (parts != null) {
        parts.revert();
      }
    }
  }

  /** The library's own messages can quote cells, so they are not passed on. */
  static InvalidInputException unreadable(Path file, Exception failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof InvalidInputException explained) {
        return explained;
      }
      if (String.valueOf(cause.getMessage()).contains("Zip bomb")) {
        return new InvalidInputException(
            "%s unpacks to over 100 times its size, or to more than fits in memory. Save the sheet as CSV."
                .formatted(quote(file)));
      }
    }
    if (file.toFile().length() == 0) {
      return new InvalidInputException(
          "%s is empty. Save the workbook again.".formatted(quote(file)));
    }
    return new InvalidInputException(
        "Could not read %s as an Excel workbook. Check its permissions, and save it again as an .xlsx file without a password, or as CSV."
            .formatted(quote(file)));
  }

  private static CTSheet choose(List<CTSheet> sheets, @Nullable String name) {
    List<CTSheet> chosen =
        sheets.stream()
            .filter(
                sheet ->
                    name == null
                        ? sheet.getState().equals(STSheetState.VISIBLE)
                        : name.equalsIgnoreCase(sheet.getName()))
            .toList();
    if (chosen.size() != 1) {
      throw new InvalidInputException(
          "The workbook has the sheets %s. Name one of them in --option xlsx.sheet=NAME."
              .formatted(quoteAll(sheets.stream().map(CTSheet::getName).toList())));
    }
    return chosen.get(0);
  }
}
