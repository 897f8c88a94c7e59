package io.authcsher.spark.internal.client;

import io.authcsher.lake.InvalidInputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** SQL as Spark's own lexer divides it, so that no mark in a string or a comment counts. */
public final class SqlText {
  private static final Set<String> QUOTES = Set.of("'", "\"", "`");

  /** A word and its place. Positions count code points, and the end is exclusive. */
  private record Word(String text, int start, int end) {}

  private final int[] letters;
  private final List<Word> words;

  private SqlText(int[] letters, List<Word> words) {
    this.letters = letters;
    this.words = words;
  }

  /** A string or a comment that is never closed counts as the last word. */
  public static SqlText of(String sql) {
    int[] letters = sql.codePoints().toArray();
    // The lexer knows only capitals.
    int[] capitals =
        Arrays.stream(letters).map(at -> at >= 'a' && at <= 'z' ? at - 'a' + 'A' : at).toArray();
    SqlBaseLexer lexer =
        new SqlBaseLexer(CharStreams.fromString(new String(capitals, 0, capitals.length)));
    lexer.removeErrorListeners();
    List<Word> words = new ArrayList<>();
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      if (QUOTES.contains(token.getText()) || isOpenComment(token, lexer, letters.length)) {
        words.add(new Word("", token.getStartIndex(), letters.length));
        break;
      }
      if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        words.add(new Word(token.getText(), token.getStartIndex(), token.getStopIndex() + 1));
      }
    }
    return new SqlText(letters, words);
  }

  /** Returns its words in capitals, without comments. */
  public List<String> words() {
    return words.stream().map(Word::text).toList();
  }

  /** Returns the text as it was written, from one of its words to the end of its last. */
  public String from(int word) {
    return word < words.size()
        ? between(words.get(word).start, words.get(words.size() - 1).end)
        : "";
  }

  /** Returns what lies between its semicolons, wherever that is more than space and comments. */
  public List<SqlText> statements() {
    List<SqlText> statements = new ArrayList<>();
    int first = 0;
    for (int at = 0; at <= words.size(); at++) {
      if (at == words.size() || words.get(at).text.equals(";")) {
        if (at > first) {
          statements.add(new SqlText(letters, words.subList(first, at)));
        }
        first = at + 1;
      }
    }
    return statements;
  }

  /** Puts a literal in the place of each question mark. Brackets keep it from joining a word. */
  String bind(List<String> literals) {
    List<Word> marks = words.stream().filter(word -> word.text.equals("?")).toList();
    if (marks.size() != literals.size()) {
      throw new InvalidInputException(
          "The query has %s question marks, and was given %s parameters. Give one for each."
              .formatted(marks.size(), literals.size()));
    }
    StringBuilder bound = new StringBuilder();
    int done = 0;
    for (int at = 0; at < marks.size(); at++) {
      bound
          .append(between(done, marks.get(at).start))
          .append('(')
          .append(literals.get(at))
          .append(')');
      done = marks.get(at).end;
    }
    return bound.append(between(done, letters.length)).toString();
  }

  private static boolean isOpenComment(Token token, SqlBaseLexer lexer, int length) {
    return lexer.has_unclosed_bracketed_comment && token.getStopIndex() + 1 >= length;
  }

  private String between(int start, int end) {
    return new String(letters, start, end - start);
  }
}
