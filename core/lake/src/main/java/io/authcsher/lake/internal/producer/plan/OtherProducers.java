package io.authcsher.lake.internal.producer.plan;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Says what a change by a table's owner does about records that other producers wrote. */
public enum OtherProducers {
  /** The change fails, so that no record vanishes or stays behind unnoticed. */
  REFUSE,
  KEEP,
  DROP;

  public static final String OPTION = "otherProducers";

  /** Returns what the options say, or else the default. */
  public static OtherProducers of(Options options, OtherProducers otherwise) {
    String text = options.text(OPTION);
    return text == null
        ? otherwise
        : valueOf(
            new Options(Map.of(OPTION, text))
                .choice(OPTION, List.of("refuse", "keep", "drop"))
                .toUpperCase(Locale.ROOT));
  }

  /** Returns those of the files that go, for a change that would take each of them whole. */
  public List<DataFile> removable(Snapshot table, String writer, List<DataFile> affected) {
    boolean owns = writer.equals(table.head().owner());
    if (owns && this == DROP) {
      return affected;
    }
    Set<String> others = producersBut(writer, affected);
    if (owns && this == REFUSE && !others.isEmpty()) {
      throw wouldRemove(table.location(), others);
    }
    return affected.stream().filter(file -> file.producer().equals(writer)).toList();
  }

  /** Returns true if a change to some records must first look at the other producers' records. */
  public boolean minds(Snapshot table, String writer) {
    return this != KEEP && writer.equals(table.head().owner());
  }

  public static Set<String> producersBut(String writer, Collection<DataFile> files) {
    return files.stream()
        .map(DataFile::producer)
        .filter(producer -> !producer.equals(writer))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Throws if other producers have records that a condition matches, or may match. */
  public static void requireUnmatched(Location table, Set<String> others) {
    if (!others.isEmpty()) {
      throw new InvalidInputException(
          "Records of producer %s in table %s may meet the condition, and only their producer can change them, so nothing was changed. To change only your own, set 'otherProducers' to 'keep'."
              .formatted(quoteAll(others), quote(table)));
    }
  }

  static InvalidInputException wouldRemove(Location table, Set<String> others) {
    return new InvalidInputException(
        "That would remove records of producer %s from table %s, so nothing was changed. Set 'otherProducers' to 'keep' to replace only your own records, or to 'drop' to remove theirs too."
            .formatted(quoteAll(others), quote(table)));
  }
}
