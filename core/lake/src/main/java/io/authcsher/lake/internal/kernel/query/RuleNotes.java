package io.authcsher.lake.internal.kernel.query;

import io.authcsher.lake.internal.protocol.piece.Listing;
import io.authcsher.query.split.Census;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;

/** Words the notes that tell what the producers' rules did to an answer. */
public final class RuleNotes {
  private static final String ON_SMALL_GROUPS = "A rule leaves out each group of fewer than ";
  private static final String ON_PRIVACY = "For privacy, sums and counts have noise, ";

  private RuleNotes() {}

  static String onSmallGroups(int leastRecords) {
    return ON_SMALL_GROUPS
        + leastRecords
        + " records, and each with a sum over fewer values than that. NULLs do not count.";
  }

  static String onPrivacy(int personRecords, BigDecimal epsilon) {
    return ON_PRIVACY
        + "groups whose noised count is small are left out, and at most %s of a person's rows count. The query spends epsilon %s."
            .formatted(personRecords, epsilon.toPlainString());
  }

  /** Returns a note on the size of one statistic's noise. It quotes the query. */
  static String onNoise(Census.Statistic statistic, Listing listing) {
    double margin =
        statistic.sums().stream()
            .mapToDouble(
                sum ->
                    listing.measures().get(sum.measure()).margin()
                        * sum.factor().abs().doubleValue())
            .max()
            .orElseThrow();
    return "With 95%% confidence, the noise in %s is at most %s."
        .formatted(
            statistic.phrase(),
            new BigDecimal(Double.toString(margin), new MathContext(3, RoundingMode.UP))
                .stripTrailingZeros()
                .toPlainString());
  }

  /** Returns the notes that are known to quote nothing of the query, which may name a person. */
  public static List<String> fitForLogs(List<String> notes) {
    return notes.stream()
        .filter(note -> note.startsWith(ON_SMALL_GROUPS) || note.startsWith(ON_PRIVACY))
        .toList();
  }
}
