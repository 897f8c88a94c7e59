package io.authcsher.cli.input.text;

import io.authcsher.lake.ValueType;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Presents keys from outside a file, such as categories or names of folders, as a column of cells.
 */
public final class KeyList extends TextFile {
  private final String name;
  private final List<String> keys;

  private KeyList(String name, List<String> keys) {
    super(CsvOptions.forKeys(), new PrintWriter(Writer.nullWriter()));
    this.name = name;
    this.keys = keys;
  }

  /** Returns the type that a clear column of these keys gets beside those stored columns. */
  public static ValueType typeOf(String name, List<String> keys, List<StoredColumn> stored) {
    return CsvRecords.of(new KeyList(name, keys), List.of(), List.of(name), stored, true)
        .fields()
        .get(0)
        .type();
  }

  @Override
  List<String> names() {
    return List.of(name);
  }

  @Override
  Stream<Line> records() {
    return IntStream.range(0, keys.size())
        .mapToObj(at -> new Line(at + 1L, List.of(Line.Cell.untyped(keys.get(at)))));
  }

  @Override
  boolean impliesDecimalPoints() {
    return true;
  }

  @Override
  String place(long line) {
    return "A folder's name";
  }
}
