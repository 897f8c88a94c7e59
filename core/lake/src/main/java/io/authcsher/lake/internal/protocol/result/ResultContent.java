package io.authcsher.lake.internal.protocol.result;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.table.encoding.Values;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The content of an export's signed and encrypted part. */
sealed interface ResultContent {
  Codec<ResultRows.Heading> HEADING =
      Codec.object(
          (heading, out) ->
              out.put("name", TEXT, heading.name())
                  .optional("type", PublicCodecs.VALUE_TYPE, heading.type())
                  .put("list", BOOLEAN, heading.list()),
          in ->
              new ResultRows.Heading(
                  in.get("name", TEXT),
                  in.optional("type", PublicCodecs.VALUE_TYPE),
                  in.get("list", BOOLEAN)));
  Codec<List<List<@Nullable List<@Nullable String>>>> CELLS =
      list(Codecs.listWithNulls(Codecs.listWithNulls(TEXT)));
  Codec<ResultContent> CODEC =
      Codec.object(
          (content, out) -> {
            if (content instanceof Pieces pieces) {
              out.put("pieces", list(TEXT), pieces.hashes());
            } else if (content instanceof Rows rows) {
              out.put("columns", list(HEADING), rows.columns())
                  .put("rows", CELLS, rows.cells())
                  .optional("finishing", TEXT, rows.finishing());
            }
            out.put("timeMillis", LONG, content.timeMillis());
          },
          in -> {
            List<String> hashes = in.optional("pieces", list(TEXT));
            return hashes != null
                ? new Pieces(hashes, in.get("timeMillis", LONG))
                : new Rows(
                    in.get("columns", list(HEADING)),
                    in.get("rows", CELLS),
                    in.get("timeMillis", LONG),
                    in.optional("finishing", TEXT));
          });

  long timeMillis();

  /** A result whose pieces lie beside it. */
  record Pieces(List<String> hashes, long timeMillis) implements ResultContent {
    public Pieces {
      if (!hashes.stream().allMatch(hash -> hash.matches("[0-9a-f]{64}"))) {
        throw new IllegalArgumentException("a piece is named by its SHA-256");
      }
    }
  }

  /**
   * Rows of the column functions. A cell is absent for NULL, and else the texts of its clear
   * values. Encrypted ones follow as parts.
   */
  record Rows(
      List<ResultRows.Heading> columns,
      List<List<@Nullable List<@Nullable String>>> cells,
      long timeMillis,
      @Nullable String finishing)
      implements ResultContent {
    public Rows {
      for (List<?> row : cells) {
        if (row.size() != columns.size()) {
          throw new IllegalArgumentException("a row has a cell for each column");
        }
      }
    }

    ResultRows toResult(Iterator<byte[]> values) {
      return new ResultRows(
          columns,
          cells.stream()
              .<@Nullable Object[]>map(
                  row ->
                      IntStream.range(0, row.size())
                          .mapToObj(at -> cellOf(columns.get(at), row.get(at), values))
                          .toArray())
              .toList(),
          Instant.ofEpochMilli(timeMillis),
          finishing);
    }
  }

  static Rows of(ResultRows result) {
    return new Rows(
        result.columns(),
        result.rows().stream()
            .map(row -> Arrays.stream(row).map(ResultContent::textsOf).toList())
            .toList(),
        result.made().toEpochMilli(),
        result.finishing());
  }

  private static @Nullable List<@Nullable String> textsOf(@Nullable Object cell) {
    if (cell == null || cell instanceof Value) {
      return cell == null ? null : List.of();
    }
    return (cell instanceof List<?> list ? list : List.of(cell))
        .stream().map(value -> value == null ? null : Values.toText(value)).toList();
  }

  private static @Nullable Object cellOf(
      ResultRows.Heading column, @Nullable List<@Nullable String> texts, Iterator<byte[]> values) {
    ValueType type = column.type();
    if (texts == null) {
      return null;
    }
    if (type == null ? !values.hasNext() : (!column.list() && texts.size() != 1)) {
      throw Format.RESULT.damaged();
    }
    if (type == null) {
      return ValueCodec.read(values.next());
    }
    try {
      List<@Nullable Object> clear =
          texts.stream().map(text -> text == null ? null : Values.fromText(type, text)).toList();
      return column.list() ? clear : clear.get(0);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw Format.RESULT.damaged();
    }
  }
}
