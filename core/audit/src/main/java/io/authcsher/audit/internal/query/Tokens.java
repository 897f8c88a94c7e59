package io.authcsher.audit.internal.query;

import io.authcsher.lake.InvalidInputException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the words of a filter or a weight. Messages give positions, since the text may hold values.
 */
final class Tokens {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\G\\s*+(?:'(?<text>(?:[^']++|'')*+)'|`(?<quoted>(?:[^`]++|``)*+)`|(?<number>[-+]?+\\d++(?:\\.\\d++)?+)"
              + "|(?<word>[\\p{L}_][\\p{L}\\p{N}_]*+)|(?<symbol><=|>=|<>|!=|[=<>(),*]))");

  private final String source;
  private final String what;
  private final Matcher next;
  private boolean more;
  private int position;

  Tokens(String source, String what) {
    this.source = source;
    this.what = what;
    this.next = TOKEN.matcher(source);
    this.more = next.find();
  }

  /** Takes a keyword or a symbol if it comes next. */
  boolean accept(String wanted) {
    boolean found =
        more
            && (wanted.equalsIgnoreCase(next.group("word")) || wanted.equals(next.group("symbol")));
    if (found) {
      advance();
    }
    return found;
  }

  void expect(String wanted) {
    if (!accept(wanted)) {
      throw expected(wanted);
    }
  }

  Optional<String> number() {
    return take("number");
  }

  String name() {
    return take("word")
        .or(() -> take("quoted").map(name -> name.replace("``", "`")))
        .orElseThrow(() -> expected("a column"));
  }

  /** A number would compare with a text by its characters, so only a quoted one may. */
  String literal(boolean ofText) {
    Optional<String> quoted = take("text").map(text -> text.replace("''", "'"));
    if (ofText) {
      return quoted.orElseThrow(() -> expected("a text in single quotes"));
    }
    return quoted
        .or(this::number)
        .or(
            () ->
                accept("true")
                    ? Optional.of("true")
                    : accept("false") ? Optional.of("false") : Optional.empty())
        .orElseThrow(() -> expected("a number, TRUE, FALSE or a text in single quotes"));
  }

  void expectEnd() {
    if (!source.substring(position).isBlank()) {
      throw expected("nothing more");
    }
  }

  InvalidInputException expected(String wanted) {
    return new InvalidInputException(
        "The %s needs %s after character %s. Correct it.".formatted(what, wanted, position));
  }

  private Optional<String> take(String kind) {
    Optional<String> found = Optional.ofNullable(more ? next.group(kind) : null);
    found.ifPresent(token -> advance());
    return found;
  }

  private void advance() {
    position = next.end();
    more = next.find();
  }
}
