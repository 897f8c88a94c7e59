package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Origin;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.Rule;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.consumer.evaluate.Columns;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Decides whether an application may have some columns of some files. */
public record Permission(Registry registry, String application) {
  /** Returns false if {@link #admit} would refuse. */
  public boolean allows(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    return denials(sourceOf(snapshot, files, columns)).isEmpty() && retired(files).isEmpty();
  }

  /** Returns each protected column's encodings, once the grants and the tags allow the read. */
  public Columns admit(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    List<String> retired = retired(files);
    if (!retired.isEmpty()) {
      throw new RejectedException(
          "In table %s, the tags were retired when an answer was rejected, and producer %s has not renewed them. Have it run 'authcsher retag', or have the owner drop its files with 'authcsher delete --producer'."
              .formatted(quote(snapshot.head().location()), quoteAll(retired)));
    }
    requireGrants(sourceOf(snapshot, files, columns));
    return Columns.of(snapshot, files, columns);
  }

  /**
   * Denies the whole read if one producer has not granted it, since leaving that producer's records
   * out would give a partial answer.
   */
  public void requireGrants(Origin.Source source) {
    List<String> denials = denials(source);
    if (!denials.isEmpty()) {
      throw new DeniedException(String.join("\n", denials));
    }
  }

  /**
   * Returns the rule of each producer of the files, or none for one that has not granted the table.
   * An owner whose files are not read has no say in the answer.
   */
  public List<Asked.Use> usesOf(Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    Origin.Source source = sourceOf(snapshot, files, columns);
    Set<String> read = files.stream().map(DataFile::producer).collect(Collectors.toSet());
    return usesOf(source).stream().filter(use -> read.contains(use.producer())).toList();
  }

  /** Does the same for all producers of a source, which include the owner. */
  public List<Asked.Use> usesOf(Origin.Source source) {
    return source.producers().keySet().stream()
        .map(
            producer -> {
              List<String> used = requireNonNull(source.producers().get(producer));
              Rule rule =
                  ruleOf(source.table(), producer, used)
                      .or(() -> ruleOf(source.table(), producer, List.of()))
                      .orElse(null);
              return new Asked.Use(source.table(), producer, rule, used);
            })
        .toList();
  }

  /** Returns true if a use has a rule that withholds records. */
  public static boolean isRuled(Asked.Use use) {
    return use.rule() != null && use.rule().kind() != Rule.Kind.RECORDS;
  }

  /** Returns the refusal of what the rules of some of the uses do not allow. */
  public DeniedException forbidden(List<Asked.Use> uses, String cause) {
    return new DeniedException(
        uses.stream()
            .filter(Permission::isRuled)
            .map(
                use ->
                    "Producer %s gives application %s table %s under the rule %s."
                        .formatted(
                            quote(use.producer()),
                            quote(application),
                            quote(use.table()),
                            use.rule()))
            .distinct()
            .collect(Collectors.joining(" ", "", " " + cause)));
  }

  /** Blocks and rows go to the application as they are, so no rule could hold for them. */
  public void requireRecords(List<Asked.Use> uses) {
    if (uses.stream().anyMatch(Permission::isRuled)) {
      throw forbidden(
          uses,
          "That allows no records, column functions or results that were stored earlier. Ask for"
              + " sums, counts or averages in SQL.");
    }
  }

  private Optional<Rule> ruleOf(String table, String producer, List<String> columns) {
    try {
      return Optional.of(registry.access().ruleOf(application, producer, table, columns));
    } catch (DeniedException withoutGrant) {
      return Optional.empty();
    }
  }

  /** Returns whose grants a read needs, and for which protected columns. */
  public static Origin.Source sourceOf(
      Snapshot snapshot, List<DataFile> files, List<Integer> columns) {
    Map<String, Integer> widths = new TreeMap<>(Map.of(snapshot.head().owner(), 0));
    files.forEach(file -> widths.merge(file.producer(), file.columns(), Math::max));
    List<Integer> wanted =
        snapshot.schema().ids(Column.Role.PROTECTED).stream().filter(columns::contains).toList();
    Map<String, List<String>> producers = new TreeMap<>();
    widths.forEach(
        (producer, width) ->
            producers.put(
                producer,
                wanted.stream()
                    .filter(id -> id < width)
                    .map(id -> snapshot.schema().column(id).storedName())
                    .toList()));
    return new Origin.Source(snapshot.head().location(), snapshot.head().version(), producers);
  }

  private List<String> denials(Origin.Source source) {
    List<String> denials = new ArrayList<>();
    source
        .producers()
        .forEach(
            (producer, columns) -> {
              try {
                registry.access().requireColumns(application, producer, source.table(), columns);
              } catch (DeniedException e) {
                denials.add(String.valueOf(e.getMessage()));
              }
            });
    return denials;
  }

  /** Returns the producers of the files whose tags the application may no longer rely on. */
  private List<String> retired(List<DataFile> files) {
    Predicate<Tags> retired = registry.retirements().retiredFor(application);
    return files.stream()
        .filter(file -> retired.test(file.tags()))
        .map(DataFile::producer)
        .distinct()
        .sorted()
        .toList();
  }
}
