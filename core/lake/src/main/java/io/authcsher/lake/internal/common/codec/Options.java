package io.authcsher.lake.internal.common.codec;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Named settings from a user. Names match in any case, and one that nothing reads is an error. */
public final class Options {
  // A name in backticks may hold commas, and doubles any backtick.
  private static final Pattern NAME =
      Pattern.compile("\\G\\s*+(?:`((?:[^`]++|``)*+)`\\s*+|([^,`]++))(?:,|\\z)");

  private final Map<String, String> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Options(Map<String, String> options) {
    unread.putAll(options);
    if (unread.size() != options.size()) {
      throw new InvalidInputException("An option is given twice, in different cases. Remove one.");
    }
  }

  public @Nullable String text(String name) {
    return unread.remove(name);
  }

  public @Nullable Integer integer(String name) {
    String text = text(name);
    try {
      return text == null ? null : Integer.valueOf(text.strip());
    } catch (NumberFormatException e) {
      throw invalid(name, "a whole number");
    }
  }

  public @Nullable Boolean flag(String name) {
    String text = text(name);
    return text == null ? null : Boolean.valueOf(oneOf(name, text, List.of("true", "false")));
  }

  /** The first choice is the default. */
  public String choice(String name, List<String> choices) {
    String text = text(name);
    return text == null ? choices.get(0) : oneOf(name, text, choices);
  }

  public @Nullable List<String> names(String name) {
    String text = text(name);
    if (text == null) {
      return null;
    }
    List<String> names = new ArrayList<>();
    int end = 0;
    for (Matcher matcher = NAME.matcher(text); matcher.find(); end = matcher.end()) {
      names.add(
          matcher.group(1) != null
              ? matcher.group(1).replace("``", "`")
              : matcher.group(2).strip());
    }
    if (!text.substring(end).isBlank()) {
      throw invalid(
          name, "names with commas between them, and backticks around any that hold a comma");
    }
    return names;
  }

  /** Joins names so that {@link #names} reads them back. */
  public static String join(List<String> names) {
    return names.stream()
        .map(name -> "`" + name.replace("`", "``") + "`")
        .collect(Collectors.joining(","));
  }

  public void requireAllRead(List<KnownOption> known) {
    requireAllRead(String.join(", ", KnownOption.namesOf(known)));
  }

  public void requireAllRead(String known) {
    if (!unread.isEmpty()) {
      throw new InvalidInputException(
          "Unknown option %s. The options are %s.".formatted(quoteAll(unread.keySet()), known));
    }
  }

  private static String oneOf(String name, String text, List<String> choices) {
    return choices.stream()
        .filter(text.strip()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> invalid(name, "one of " + quoteAll(choices)));
  }

  private static InvalidInputException invalid(String name, String expected) {
    return new InvalidInputException("The option %s must be %s.".formatted(quote(name), expected));
  }
}
