package io.authcsher.lake.internal.protocol.asking;

import static io.authcsher.lake.internal.common.codec.Codecs.BOOLEAN;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A query that an application sends to the consumer's service.
 *
 * @param id drawn by the application, so that sending it again is harmless. The result's origin
 *     shows it.
 * @param explain true to learn what the query would disclose and cost, without a run or a charge
 */
public record Submission(UUID id, String sql, Map<String, String> options, boolean explain) {
  public static final List<String> OPTIONS = List.of("epsilon", "personRecords");

  /** An origin holds a text of this length uncut, so that the application can compare it. */
  public static final int MAX_CHARACTERS = 1 << 16;

  private static final int MAX_OPTION_CHARACTERS = 32;

  public static final Codec<Submission> CODEC =
      Codec.object(
          (query, out) ->
              out.put("id", ID, query.id)
                  .put("sql", TEXT, query.sql)
                  .put("options", map(TEXT), query.options)
                  .put("explain", BOOLEAN, query.explain),
          in ->
              new Submission(
                  in.get("id", ID),
                  in.get("sql", TEXT),
                  in.getOrDefault("options", map(TEXT), Map.of()),
                  in.getOrDefault("explain", BOOLEAN, false)));

  public Submission {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
    requireShort(sql, MAX_CHARACTERS);
    options.forEach(Submission::requireOption);
  }

  public static void requireShort(String sql, int mostCharacters) {
    if (sql.length() > mostCharacters) {
      throw new InvalidInputException(
          "The query has %s characters, and may have %s. Shorten it."
              .formatted(sql.length(), mostCharacters));
    }
  }

  private static void requireOption(String name, String value) {
    if (!OPTIONS.contains(name)) {
      throw new InvalidInputException(
          "Unknown option %s. The options of a query are %s."
              .formatted(quote(name), String.join(" and ", OPTIONS)));
    }
    if (value.length() > MAX_OPTION_CHARACTERS
        || !value.matches("\\d*\\.?\\d+([eE][-+]?\\d{1,2})?")) {
      throw new InvalidInputException(
          "The option %s must be a positive number, not %s.".formatted(quote(name), quote(value)));
    }
  }
}
