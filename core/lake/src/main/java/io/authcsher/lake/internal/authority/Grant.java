package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.common.codec.Codecs.LONG;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.PublicCodecs;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A producer's permission for an application to read its records, or for another producer to write
 * to its table.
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
    @Nullable Long expiresMillis,
    Rule rule) {
  private static final int MAX_COLUMNS = 1024;
  private static final int MAX_TEXT = 800;

  // Release 0.1.0 would ignore a rule, so a grant with one is stored with an expiry in 1970 in the
  // field that it reads.
  private static final Long LONG_EXPIRED = 1L;

  public static final Codec<Grant> CODEC =
      Codec.object(
          (grant, out) ->
              out.put("producer", TEXT, grant.producer)
                  .put("grantee", Caller.CODEC, grant.grantee)
                  .optional("table", TEXT, grant.table)
                  .optional("columns", list(TEXT), grant.columns)
                  .optional(
                      "expiresMillis", LONG, grant.isRuled() ? LONG_EXPIRED : grant.expiresMillis)
                  .optional("rule", PublicCodecs.RULE, grant.isRuled() ? grant.rule : null)
                  .optional("ruledUntilMillis", LONG, grant.isRuled() ? grant.expiresMillis : null),
          in ->
              new Grant(
                  in.get("producer", TEXT),
                  in.get("grantee", Caller.CODEC),
                  in.optional("table", TEXT),
                  in.optional("columns", list(TEXT)),
                  in.optional(in.has("rule") ? "ruledUntilMillis" : "expiresMillis", LONG),
                  in.getOrDefault("rule", PublicCodecs.RULE, Rule.RECORDS)));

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
    if (rule.kind() != Rule.Kind.RECORDS && grantee.role() != Role.APPLICATION) {
      throw new InvalidInputException(
          "A rule limits what an application reads. Give a writer none.");
    }
    if (rule.kind() == Rule.Kind.PRIVATE && table == null) {
      throw new InvalidInputException(
          "The rule 'private' has a budget and a person's column for one table. Name the table.");
    }
  }

  /** Makes a grant that no rule limits. */
  public Grant(
      String producer,
      Caller grantee,
      @Nullable String table,
      @Nullable List<String> columns,
      @Nullable Long expiresMillis) {
    this(producer, grantee, table, columns, expiresMillis, Rule.RECORDS);
  }

  public boolean isRuled() {
    return rule.kind() != Rule.Kind.RECORDS;
  }

  public boolean isLive(Instant now) {
    return expiresMillis == null || now.toEpochMilli() < expiresMillis;
  }

  /** Returns the grant as it is while a rejection that its grantee reported has suspended it. */
  public Grant suspended() {
    return new Grant(producer, grantee, table, columns, 0L, rule);
  }

  public boolean isSuspended() {
    return expiresMillis != null && expiresMillis == 0;
  }

  public boolean covers(String column) {
    return columns == null || columns.stream().anyMatch(column::equalsIgnoreCase);
  }
}
