package io.authcsher.lake.internal.common.codec;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * One value within a JSON text that is known to be well formed. A tree of the text could take forty
 * times its size, so values are cut out as a codec asks for them, and the rest costs no memory.
 */
final class JsonSpan {
  private final String text;
  private final int start;
  private final int end;

  private JsonSpan(String text, int start) {
    this.text = text;
    this.start = start;
    this.end = endOfValue();
  }

  /** Checks the syntax and the depth of the whole text. */
  static JsonSpan of(String text) {
    try (JsonReader in = strictReader(text)) {
      in.skipValue();
      require(in.peek() == JsonToken.END_DOCUMENT);
    } catch (IOException e) {
      throw new IllegalArgumentException("the JSON is malformed");
    }
    return new JsonSpan(text, nextToken(text, 0));
  }

  boolean isNull() {
    return text.charAt(start) == 'n';
  }

  boolean asBoolean() {
    require(text.charAt(start) == 't' || text.charAt(start) == 'f');
    return text.charAt(start) == 't';
  }

  /** Returns a number as it is written. */
  String asNumber() {
    require(text.charAt(start) == '-' || Character.isDigit(text.charAt(start)));
    return source();
  }

  String asText() {
    require(text.charAt(start) == '"');
    for (int at = start; at < end; at++) {
      if (text.charAt(at) == '\\' || text.charAt(at) < ' ') {
        try (JsonReader in = strictReader(source())) {
          return in.nextString();
        } catch (IOException e) {
          throw new IllegalArgumentException("the JSON is malformed");
        }
      }
    }
    return text.substring(start + 1, end - 1);
  }

  void forEachElement(Consumer<JsonSpan> action) {
    require(text.charAt(start) == '[');
    for (int at = nextToken(text, start + 1); at < end - 1; ) {
      JsonSpan element = new JsonSpan(text, at);
      action.accept(element);
      at = nextToken(text, element.end);
    }
  }

  void forEachField(BiConsumer<String, JsonSpan> action) {
    require(text.charAt(start) == '{');
    for (int at = nextToken(text, start + 1); at < end - 1; ) {
      JsonSpan name = new JsonSpan(text, at);
      JsonSpan value = new JsonSpan(text, nextToken(text, name.end));
      action.accept(name.asText(), value);
      at = nextToken(text, value.end);
    }
  }

  String source() {
    return text.substring(start, end);
  }

  private int endOfValue() {
    int at = start;
    if ("\"[{".indexOf(text.charAt(at)) < 0) {
      while (at < text.length() && !isBetweenTokens(text.charAt(at)) && !closes(text.charAt(at))) {
        at++;
      }
      return at;
    }
    int depth = 0;
    do {
      char next = text.charAt(at++);
      if (next == '"') {
        while (text.charAt(at) != '"') {
          at += text.charAt(at) == '\\' ? 2 : 1;
        }
        at++;
      } else if (next == '[' || next == '{') {
        depth++;
      } else if (closes(next)) {
        depth--;
      }
    } while (depth > 0);
    return at;
  }

  private static int nextToken(String text, int from) {
    int at = from;
    while (isBetweenTokens(text.charAt(at))) {
      at++;
    }
    return at;
  }

  private static boolean isBetweenTokens(char next) {
    return next <= ' ' || next == ',' || next == ':';
  }

  private static boolean closes(char next) {
    return next == ']' || next == '}';
  }

  private static JsonReader strictReader(String text) {
    JsonReader in = new JsonReader(new StringReader(text));
    in.setStrictness(Strictness.STRICT);
    return in;
  }

  private static void require(boolean expected) {
    if (!expected) {
      throw new IllegalArgumentException("the JSON has another shape than expected");
    }
  }
}
