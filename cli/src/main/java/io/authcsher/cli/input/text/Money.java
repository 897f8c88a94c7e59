package io.authcsher.cli.input.text;

import com.ibm.icu.util.Currency;
import com.ibm.icu.util.ULocale;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a number as accounts write it: with a currency, in brackets, or with its minus sign last.
 *
 * @param currency its ISO code, or its sign if several currencies share that
 * @param couldBeCode true for text such as TOP10 or (212), which is as likely a name as an amount
 */
record Money(BigDecimal amount, @Nullable String currency, boolean couldBeCode) {
  private static final int MAX_LENGTH = 60;
  private static final String SIGN = "(?:[A-Z]{0,3}\\p{Sc}|\\p{L}{1,3}\\.?)";
  private static final Pattern SYMBOL = Pattern.compile("[A-Z]{0,3}\\p{Sc}");
  private static final Pattern PARTS =
      Pattern.compile(
          "(?<a>[-+(]?)\\h*+(?<before>"
              + SIGN
              + ")?\\h*+(?<b>[-+(]?)(?<digits>[.,]?\\d(?:[\\d.,'\\h]*\\d)?|-)(?<c>[-)]?)\\h*+(?<after>"
              + SIGN
              + ")?(?<d>[-)]?)");
  private static final Set<String> NEGATIVE = Set.of("-", "()");

  /** ICU's tables are loaded only for a file that may hold money. */
  private static final class Signs {
    static final Map<String, String> CURRENCIES = new HashMap<>();

    static {
      for (Currency currency : Currency.getAvailableCurrencies()) {
        String narrow = currency.getName(ULocale.ENGLISH, Currency.NARROW_SYMBOL_NAME, null);
        // A single letter before a number is far more often a code, as in R51.
        if (narrow.length() > 1) {
          CURRENCIES.putIfAbsent(narrow, narrow);
        }
        CURRENCIES.put(currency.getSymbol(ULocale.ENGLISH), currency.getCurrencyCode());
        CURRENCIES.put(currency.getCurrencyCode(), currency.getCurrencyCode());
      }
    }
  }

  /** Returns null unless the text is such a number in that style. */
  static @Nullable Money parse(String text, NumberStyle style) {
    Matcher parts = PARTS.matcher(text.length() > MAX_LENGTH ? "" : text.replace('\u2212', '-'));
    if (!parts.matches() || (parts.group("before") != null && parts.group("after") != null)) {
      return null;
    }
    String sign = parts.group(parts.group("before") != null ? "before" : "after");
    String marks = String.join("", Stream.of("a", "b", "c", "d").map(parts::group).toList());
    boolean negative = NEGATIVE.contains(marks);
    // Spreadsheets show an amount of zero as a dash beside the currency's sign.
    BigDecimal amount =
        parts.group("digits").equals("-") && sign != null
            ? BigDecimal.ZERO
            : style.parse(parts.group("digits"));
    if (amount == null || !(negative || marks.isEmpty() || marks.equals("+"))) {
      return null;
    }
    String currency = sign == null ? null : currencyOf(sign);
    return (sign == null ? !negative : currency == null)
        ? null
        : new Money(
            negative ? amount.negate() : amount,
            currency,
            amount.scale() == 0 && (sign == null || !SYMBOL.matcher(sign).matches()));
  }

  /** Returns null if the sign is not that of a currency. */
  static @Nullable String currencyOf(String sign) {
    String known = Signs.CURRENCIES.get(sign.endsWith(".") ? sign.replace(".", "") : sign);
    return known == null && SYMBOL.matcher(sign).matches() ? sign : known;
  }
}
