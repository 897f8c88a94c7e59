package io.authcsher.lake.internal.authority;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import java.util.regex.Pattern;

/** Names of parties, which become file names and so are kept plain. */
public final class Names {
  private static final Pattern VALID = Pattern.compile("[a-z0-9][a-z0-9_-]{0,62}");

  private Names() {}

  public static boolean isValid(String name) {
    return VALID.matcher(name).matches();
  }

  public static String require(String name) {
    if (!isValid(name)) {
      throw new InvalidInputException(
          "%s is not a usable name. Use up to 63 lower-case letters, digits, '-' and '_'."
              .formatted(quote(name)));
    }
    return name;
  }
}
