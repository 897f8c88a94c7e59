package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each producer's grants for each table, with their history. */
record GrantStore(Store store, InstantSource clock) {
  private static final Codec<List<Grant>> STANDING = list(Grant.CODEC).inField("grants");

  List<Grant> on(String producer, String table) {
    return Stream.concat(read(ledger(producer, table)), read(ledger(producer, null))).toList();
  }

  List<Grant> of(String producer) {
    return Ledger.under(store, "grants/" + producer).stream()
        .flatMap(folder -> read(new Ledger<>(store, folder, STANDING)))
        .toList();
  }

  void put(Grant grant) {
    requireOneRule(grant);
    replace(grant, List.of(grant));
  }

  void remove(Grant grant) {
    replace(grant, List.of());
  }

  /**
   * Refuses two grants that cover one table with different rules, since only one of the rules would
   * hold.
   */
  private void requireOneRule(Grant grant) {
    boolean isWide = grant.table() == null;
    (isWide ? of(grant.producer()).stream() : read(ledger(grant.producer(), null)))
        .filter(other -> other.grantee().equals(grant.grantee()))
        // An expired grant with a rule still counts, so that a grant for all tables cannot silently
        // lift the rule.
        .filter(other -> other.isLive(clock.instant()) || (isWide && other.isRuled()))
        .filter(other -> (other.table() == null) != isWide && !other.rule().equals(grant.rule()))
        .findFirst()
        .ifPresent(
            other -> {
              throw new InvalidInputException(
                  "The %s has a grant for %s with the rule %s, and a table can have only one rule. %s"
                      .formatted(
                          grant.grantee(),
                          other.table() == null ? "all tables" : "table " + quote(other.table()),
                          other.rule(),
                          isWide
                              ? "Revoke that grant first, or grant each table by name."
                              : "Revoke that grant first, with --all-tables."));
            });
  }

  private void replace(Grant like, List<Grant> replacements) {
    ledger(like.producer(), like.table())
        .update(
            known ->
                Stream.concat(
                        known.stream()
                            .flatMap(List::stream)
                            .filter(grant -> !grant.grantee().equals(like.grantee())),
                        replacements.stream())
                    .toList());
  }

  private static Stream<Grant> read(Ledger<List<Grant>> ledger) {
    return ledger.latest().stream().flatMap(List::stream);
  }

  private Ledger<List<Grant>> ledger(String producer, @Nullable String table) {
    return new Ledger<>(
        store,
        "grants/"
            + Names.require(producer)
            + "/"
            + (table == null ? "all" : Sha256.hex(table.getBytes(UTF_8))),
        STANDING);
  }
}
