package io.authcsher.spark.internal.compile.remainder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.text.Text;
import io.authcsher.query.plan.Refusal;
import io.authcsher.spark.internal.catalyst.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The classes of Catalyst that a remainder may name, which admitted.txt lists. Each is built into
 * Spark and has no side effect. None reads a file, or takes a class, a method or code as a field.
 */
public final class Admitted {
  /**
   * Spark pastes some fields into the Java that it generates, so none may end a string or a
   * comment.
   */
  private static final Pattern INERT = Pattern.compile("(?!.*//)[\\w+:./ -]{0,128}");

  /** These options of JSON, CSV and XML only shape text. Some others name a class or a file. */
  private static final Pattern OPTION =
      Pattern.compile(
          "(?i)(date|time|timestamp|timestampNTZ)Format|timeZone|locale|mode|columnNameOfCorruptRecord"
              + "|sep|delimiter|quote|quoteAll|escape|escapeQuotes|(null|empty|nan)Value|ignore(NullFields|LeadingWhiteSpace|TrailingWhiteSpace)"
              + "|pretty|primitivesAsString|prefersDecimal|allow(Comments|UnquotedFieldNames|SingleQuotes|NumericLeadingZeros|NonNumericNumbers)"
              + "|rowTag|attributePrefix|valueTag|excludeAttribute");

  private static final String CATALYST = "org.apache.spark.sql.catalyst.";
  private static final Set<String> NAMES = load();

  private Admitted() {}

  /** Returns the name under which a value's class travels, if it is admitted. */
  static Optional<String> nameOf(Object value) {
    return Optional.of(value.getClass().getName())
        .filter(name -> name.startsWith(CATALYST))
        .map(name -> name.substring(CATALYST.length()))
        .filter(NAMES::contains);
  }

  public static boolean has(String className) {
    return className.startsWith(CATALYST) && NAMES.contains(className.substring(CATALYST.length()));
  }

  /** Returns nothing if this Spark lacks the class. No other class is ever loaded by its name. */
  static Optional<Class<?>> classOf(String name) {
    if (!NAMES.contains(name)) {
      throw new Refusal(
          "The result's query plan uses '%s', which an application does not run. Upgrade authcsher if the consumer's is newer, and otherwise do not trust that consumer."
              .formatted(Text.printable(name, 100)));
    }
    try {
      return Optional.of(Class.forName(CATALYST + name));
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }

  static boolean isOption(String name) {
    return OPTION.matcher(name).matches();
  }

  static boolean isInert(String field) {
    return INERT.matcher(field).matches();
  }

  private static Set<String> load() {
    try (InputStream list = requireNonNull(Admitted.class.getResourceAsStream("admitted.txt"))) {
      Set<String> names = new HashSet<>();
      String prefix = "";
      for (String line :
          new String(list.readAllBytes(), UTF_8)
              .lines()
              .filter(text -> !text.isBlank() && !text.startsWith("#"))
              .toList()) {
        if (line.endsWith(".")) {
          prefix = line;
        } else {
          for (String name : line.strip().split(" ", -1)) {
            names.add(prefix + name);
          }
        }
      }
      // Spark 3's library of sketches does not check bounds while it reads a sketch's bytes.
      names.removeIf(name -> Trees.isSpark3() && name.contains(".Hll"));
      return names;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
