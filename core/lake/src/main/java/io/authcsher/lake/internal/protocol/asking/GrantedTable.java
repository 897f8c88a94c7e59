package io.authcsher.lake.internal.protocol.asking;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.internal.common.codec.Codec;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table that an application may query, with the columns that it may use. */
public record GrantedTable(String name, List<Column> columns, List<Terms> terms) {
  /** The type is spelled as in SQL. */
  public record Column(String name, String type, boolean isProtected) {}

  /**
   * One producer's rule and budget.
   *
   * @param rule the rule and its settings, in words
   * @param budgetLeft the epsilon that is left under a private rule
   */
  public record Terms(String producer, String rule, @Nullable BigDecimal budgetLeft) {}

  private static final Codec<Column> COLUMN =
      Codec.object(
          (column, out) ->
              out.put("name", TEXT, column.name)
                  .put("type", TEXT, column.type)
                  .put("protected", BOOLEAN, column.isProtected),
          in ->
              new Column(in.get("name", TEXT), in.get("type", TEXT), in.get("protected", BOOLEAN)));

  private static final Codec<Terms> TERMS =
      Codec.object(
          (terms, out) ->
              out.put("producer", TEXT, terms.producer)
                  .put("rule", TEXT, terms.rule)
                  .optional("budgetLeft", DECIMAL, terms.budgetLeft),
          in ->
              new Terms(
                  in.get("producer", TEXT),
                  in.get("rule", TEXT),
                  in.optional("budgetLeft", DECIMAL)));

  public static final Codec<List<GrantedTable>> LIST =
      list(Codec.<GrantedTable>object(
              (table, out) ->
                  out.put("name", TEXT, table.name)
                      .put("columns", list(COLUMN), table.columns)
                      .put("terms", list(TERMS), table.terms),
              in ->
                  new GrantedTable(
                      in.get("name", TEXT),
                      in.get("columns", list(COLUMN)),
                      in.get("terms", list(TERMS)))))
          .inField("tables");

  /** Returns the list as the service sends it. */
  public static String toJson(List<GrantedTable> tables) {
    return LIST.toText(tables);
  }

  public GrantedTable {
    columns = List.copyOf(columns);
    terms = List.copyOf(terms);
  }
}
