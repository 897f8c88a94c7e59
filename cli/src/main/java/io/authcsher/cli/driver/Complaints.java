package io.authcsher.cli.driver;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.home.GrantedTables;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Writes the messages that an application reads, which must name no value, path or bucket. */
final class Complaints {
  private static final int MAX_MESSAGE = 4000;
  private static final int MAX_TEXT = 1 << 16;
  private static final int MAX_CAUSES = 32;
  private static final Pattern SUGGESTION =
      Pattern.compile("\\s*Did you mean one of the following\\? \\[.*]\\.?", Pattern.DOTALL);
  private static final Pattern PLACE =
      Pattern.compile(
          "(?<=')(\\w+:)?/[^']+(?=')|\\w+:/[^\\s'\"()]+|(?<![\\w)'`])/[\\w.~-]+/[^\\s'\"()]*");

  private Complaints() {}

  /**
   * Returns the text of an analysis error. It is safe to show, since Spark has seen only the query
   * and the schemas of its tables by then.
   */
  static String ofMistake(AnalysisException mistake) {
    String message = SUGGESTION.matcher(mistake.getSimpleMessage()).replaceAll("");
    return Text.printable(message.strip().replaceAll("\\s+", " "), MAX_MESSAGE);
  }

  /** Passes on our own messages, and of Spark's only the name, since they quote values. */
  static QueryFailure of(Throwable failure, Collection<GrantedTables.Found> tables) {
    List<Throwable> causes = causesOf(failure);
    Optional<Throwable> ours =
        causes.stream().filter(AuthCsherException.class::isInstance).findFirst();
    if (ours.isPresent()) {
      return new QueryFailure(
          kindOf(ours.get()), withoutPlaces(String.valueOf(ours.get().getMessage()), tables));
    }
    return causes.stream()
        .flatMap(cause -> conditionOf(cause).stream())
        .reduce((outer, inner) -> inner)
        .map(
            name ->
                new QueryFailure(
                    QueryFailure.Kind.INVALID,
                    "The query fails with Spark's error %s, whose details could quote a record. Use try_cast, try_divide or a wider type, or rule such values out."
                        .formatted(name)))
        .orElseGet(
            () ->
                new QueryFailure(
                    QueryFailure.Kind.FAILURE,
                    "The consumer's Spark failed. Try again, or give its operator the query's"
                        + " id."));
  }

  /** Returns our own messages in full, and of any other failure only its class and its place. */
  static String forLog(Throwable failure) {
    return causesOf(failure).stream()
        .map(
            cause ->
                cause instanceof AuthCsherException
                    ? Text.printable(String.valueOf(cause.getMessage()), MAX_MESSAGE)
                    : cause.getClass().getName()
                        + Stream.of(cause.getStackTrace())
                            .findFirst()
                            .map(frame -> " at " + frame)
                            .orElse(""))
        .collect(Collectors.joining(" | "));
  }

  /** Calls the query's tables by their names, hides any other path or URL, and cuts a long text. */
  static String withoutPlaces(String text, Collection<GrantedTables.Found> tables) {
    String named = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
    for (GrantedTables.Found table : tables) {
      for (String place : List.of(table.location().text(), table.head().location())) {
        named =
            named.replaceAll(
                Pattern.quote(place) + "(?![\\w/-])", Matcher.quoteReplacement(table.name()));
      }
    }
    return PLACE.matcher(named).replaceAll("...");
  }

  private static List<Throwable> causesOf(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .toList();
  }

  private static Optional<String> conditionOf(Throwable failure) {
    return failure instanceof SparkThrowable error && !error.isInternalError()
        ? Optional.ofNullable(error.getCondition()).filter(name -> !name.startsWith("_LEGACY"))
        : Optional.empty();
  }

  private static QueryFailure.Kind kindOf(Throwable ours) {
    if (ours instanceof InvalidInputException) {
      return QueryFailure.Kind.INVALID;
    }
    if (ours instanceof DeniedException) {
      return QueryFailure.Kind.DENIED;
    }
    return ours instanceof IntegrityException
        ? QueryFailure.Kind.INTEGRITY
        : QueryFailure.Kind.FAILURE;
  }
}
