package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.codec.Codecs.LONG;
import static io.authcsher.lake.internal.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.codec.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A producer's leave for an application to read its records, or for another producer to write to
 * its table.
 *
 * @param table absent for all tables
 * @param columns the protected ones that may be read, or absent for all
 * @param expiresMillis 0 while the grant is suspended, which every release then takes for expired
 */
public record Grant(
    String producer,
    Caller grantee,
    @Nullable String table,
    @Nullable List<String> columns,
    @Nullable Long expiresMillis) {
  private static final int MAX_COLUMNS = 1024;
  private static final int MAX_TEXT = 800;

  public static final Codec<Grant> CODEC =
      Codec.object(
          (grant, out) ->
              out.put("producer", TEXT, grant.producer)
                  .put("grantee", Caller.CODEC, grant.grantee)
                  .optional("table", TEXT, grant.table)
                  .optional("columns", list(TEXT), grant.columns)
                  .optional("expiresMillis", LONG, grant.expiresMillis),
          in ->
              new Grant(
                  in.get("producer", TEXT),
                  in.get("grantee", Caller.CODEC),
                  in.optional("table", TEXT),
                  in.optional("columns", list(TEXT)),
                  in.optional("expiresMillis", LONG)));

  public Grant {
    Names.require(producer);
    requireNonNull(grantee);
    columns = columns == null ? null : List.copyOf(columns);
    if ((table != null && table.length() > MAX_TEXT)
        || (columns != null
            && (columns.size() > MAX_COLUMNS
                || columns.stream().anyMatch(name -> name.length() > MAX_TEXT)))) {
      throw new InvalidInputException(
          "A grant names at most 1024 columns, and no name of over 800 characters.");
    }
  }

  public boolean isLive() {
    return expiresMillis == null || System.currentTimeMillis() < expiresMillis;
  }

  /** Returns the grant as it is while a rejection that its grantee reported has suspended it. */
  public Grant suspended() {
    return new Grant(producer, grantee, table, columns, 0L);
  }

  public boolean isSuspended() {
    return expiresMillis != null && expiresMillis == 0;
  }

  public boolean covers(String column) {
    return columns == null || columns.stream().anyMatch(column::equalsIgnoreCase);
  }
}
