package io.authcsher.cli.input.text;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Recognises a cell that names its row as a summary of other rows, in one of many languages. */
record TotalLabel(String text, Meaning meaning) {
  enum Meaning {
    /** Words such as Grand Total name nothing else. */
    SURELY_A_SUM,
    /** Words such as Total are also the names of firms and products. */
    SUM,
    MEAN
  }

  private static final int MAX_LENGTH = 60;
  private static final Pattern NOT_LETTERS = Pattern.compile("[^\\p{L}\\p{M}]+");
  private static final Set<String> SURE =
      phrases(
          """
          grand total, grand totals, subtotal, subtotals, sub total, gesamtsumme, gesamtergebnis,
          zwischensumme, teilergebnis, total général, sous total, total general, total geral,
          totale complessivo, totale generale, subtotale, eindtotaal, subtotaal, totalsumma,
          delsumma, suma końcowa, celkový součet, genel toplam, ara toplam, общий итог, 总计, 總計,
          総計, 小计, 小計, 총합계\
          """);
  private static final Set<String> SUMS =
      phrases(
          """
          total, totals, sum, sums, all, overall, summe, gesamt, insgesamt, ergebnis, somme, totaux,
          ensemble, suma, totales, soma, totais, totale, totali, somma, totaal, som, summa, totalt,
          alt, ialt, yhteensä, kokku, razem, ogółem, celkem, součet, spolu, összesen, ukupno, skupaj,
          toplam, jumlah, tổng, σύνολο, итого, итог, всего, сумма, разом, всього, общо, المجموع,
          الإجمالي, مجموع, جمع, סה, סך, कुल, योग, รวม, 合计, 合計, 汇总, 集計, 計, 합계, 소계, 총계\
          """);
  private static final Set<String> MEANS =
      phrases(
          """
          average, avg, mean, mittelwert, durchschnitt, moyenne, promedio, media, média, gemiddelde,
          среднее, 平均, 平均值, 평균\
          """);

  /** Returns the row's label, or null if it has none. Columns that are dropped count too. */
  static @Nullable TotalLabel in(Line line) {
    for (Line.Cell cell : line.cells()) {
      String text = cell.text();
      if (text.length() <= MAX_LENGTH && text.chars().anyMatch(Character::isLetter)) {
        String[] words =
            NOT_LETTERS.split(
                Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT));
        Meaning meaning = meaningOf(words);
        if (meaning != null) {
          return new TotalLabel(text.strip(), meaning);
        }
      }
    }
    return null;
  }

  private static @Nullable Meaning meaningOf(String[] words) {
    if (SURE.contains(String.join(" ", words).strip())) {
      return Meaning.SURELY_A_SUM;
    }
    for (String word : words) {
      if (SUMS.contains(word) || SURE.contains(word)) {
        return Meaning.SUM;
      }
      if (MEANS.contains(word)) {
        return Meaning.MEAN;
      }
    }
    return null;
  }

  private static Set<String> phrases(String list) {
    return Arrays.stream(list.split(",")).map(String::strip).collect(Collectors.toSet());
  }
}
