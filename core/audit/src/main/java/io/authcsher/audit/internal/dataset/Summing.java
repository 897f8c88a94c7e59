package io.authcsher.audit.internal.dataset;

import static java.util.Objects.requireNonNull;

import io.authcsher.audit.internal.query.StatedQuery;
import io.authcsher.audit.internal.query.Weighting;
import io.authcsher.audit.internal.scheme.Cipher;
import io.authcsher.audit.internal.scheme.Index;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.text.Text;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates or verifies a query on one dataset. Server and verifier walk the same signed clear
 * columns to the same weights: one raises the ciphers to them, and the other the hashes.
 */
public final class Summing {
  public static final int MAX_GROUPS = 10_000;

  /** Holds a group's count of records, the sum of its absolute weights, and its product so far. */
  public record Tally<T>(long records, BigInteger weightSum, T product) {
    Tally<T> plus(Tally<T> other, BinaryOperator<T> add) {
      return new Tally<>(
          records + other.records,
          weightSum.add(other.weightSum),
          add.apply(product, other.product));
    }
  }

  private record Terms(List<Integer> rows, List<BigInteger> weights) {}

  private final Manifest manifest;
  private final StatedQuery query;
  private final Weighting weighting;
  private final Scheme scheme;
  private final Parts parts;

  public Summing(Store store, Manifest manifest, StatedQuery query) {
    this.manifest = manifest;
    this.query = query;
    this.weighting = new Weighting(manifest.layout().clear(), query);
    this.scheme = manifest.scheme();
    this.parts = new Parts(store, manifest.layout(), scheme);
  }

  public Weighting weighting() {
    return weighting;
  }

  public Scheme scheme() {
    return scheme;
  }

  /**
   * Returns each group's tally under the texts of its key. A part with no chosen record is not
   * read.
   */
  public Map<List<@Nullable String>, Tally<Cipher>> evaluate(List<Manifest.Part> some) {
    return tally(
        some,
        part -> {
          List<Cipher> ciphers = parts.ciphersOf(part);
          return terms ->
              scheme.evaluate(terms.rows().stream().map(ciphers::get).toList(), terms.weights());
        },
        scheme::add);
  }

  public Tally<Cipher> add(Tally<Cipher> a, Tally<Cipher> b) {
    return a.plus(b, scheme::add);
  }

  public ReceiptFile receiptOf(Map<List<@Nullable String>, Tally<Cipher>> totals) {
    Map<List<@Nullable String>, Tally<Cipher>> all =
        completed(totals, scheme.evaluate(List.of(), List.of()));
    List<List<@Nullable String>> keys = all.keySet().stream().sorted(weighting.order()).toList();
    return new ReceiptFile(
        new ReceiptFile.Header(manifest.id(), query, hashOf(keys)),
        keys.stream().map(key -> scheme.toBytes(requireNonNull(all.get(key)).product())).toList());
  }

  /**
   * Returns the verified sum of each group, in the order of the keys. Nothing in the receipt
   * decides a weight.
   */
  public Map<List<@Nullable String>, Tally<Cipher>> verify(ReceiptFile receipt) {
    if (!receipt.header().dataset().equals(manifest.id())) {
      throw refused("it is for another dataset");
    }
    if (!receipt.header().query().equals(query)) {
      throw refused(
          "it answers another query: " + Text.printable(receipt.header().query().toString(), 400));
    }
    Map<List<@Nullable String>, Tally<Scheme.Hashes>> expected =
        completed(
            tally(
                manifest.parts(),
                part ->
                    terms ->
                        scheme.hashes(
                            terms.rows().stream().map(row -> new Index(part.id(), row)).toList(),
                            terms.weights()),
                scheme::add),
            scheme.hashes(List.of(), List.of()));
    List<List<@Nullable String>> keys =
        expected.keySet().stream().sorted(weighting.order()).toList();
    if (!hashOf(keys).equals(receipt.header().groups()) || receipt.sums().size() != keys.size()) {
      throw refused("its groups are not those of the dataset");
    }
    Map<List<@Nullable String>, Tally<Cipher>> sums = new LinkedHashMap<>();
    for (int at = 0; at < keys.size(); at++) {
      Tally<Scheme.Hashes> group = requireNonNull(expected.get(keys.get(at)));
      byte[] sum = receipt.sums().get(at);
      if (sum.length != scheme.cipherBytes()
          || !scheme.verifies(scheme.read(sum), group.product())) {
        throw refused("a sum is not that of the signed records");
      }
      sums.put(keys.get(at), new Tally<>(group.records(), group.weightSum(), scheme.read(sum)));
    }
    return sums;
  }

  public static void requireFewGroups(long count) {
    if (count > MAX_GROUPS) {
      throw new InvalidInputException(
          "The query has over 10,000 groups. Group more coarsely, or split it with a filter.");
    }
  }

  private <T> Map<List<@Nullable String>, Tally<T>> tally(
      List<Manifest.Part> some,
      Function<Manifest.Part, Function<Terms, T>> productsOf,
      BinaryOperator<T> add) {
    Map<List<@Nullable String>, Tally<T>> totals = new HashMap<>();
    for (Manifest.Part part : some) {
      Map<List<@Nullable String>, Terms> groups = termsOf(part);
      if (!groups.isEmpty()) {
        Function<Terms, T> productOf = productsOf.apply(part);
        groups.forEach(
            (key, terms) -> {
              BigInteger weightSum =
                  terms.weights().stream()
                      .map(BigInteger::abs)
                      .reduce(BigInteger.ZERO, BigInteger::add);
              manifest.layout().requireRoomFor(weightSum);
              totals.merge(
                  key,
                  new Tally<>(terms.rows().size(), weightSum, productOf.apply(terms)),
                  (a, b) -> a.plus(b, add));
            });
        requireFewGroups(totals.size());
      }
    }
    return totals;
  }

  private Map<List<@Nullable String>, Terms> termsOf(Manifest.Part part) {
    Map<List<@Nullable String>, Terms> groups = new HashMap<>();
    List<List<@Nullable String>> rows = parts.clearOf(part);
    for (int row = 0; row < rows.size(); row++) {
      if (weighting.chooses(rows.get(row))) {
        Terms terms =
            groups.computeIfAbsent(
                weighting.keyOf(rows.get(row)),
                key -> new Terms(new ArrayList<>(), new ArrayList<>()));
        terms.rows().add(row);
        terms.weights().add(weighting.weightOf(rows.get(row)));
      }
    }
    return groups;
  }

  /** Without groups, a query has one sum even if it chose no record. */
  private <T> Map<List<@Nullable String>, Tally<T>> completed(
      Map<List<@Nullable String>, Tally<T>> totals, T empty) {
    requireFewGroups(totals.size());
    totals.values().forEach(total -> manifest.layout().requireRoomFor(total.weightSum()));
    return totals.isEmpty() && query.groupBy().isEmpty()
        ? Map.of(List.of(), new Tally<>(0, BigInteger.ZERO, empty))
        : totals;
  }

  private static String hashOf(List<List<@Nullable String>> keys) {
    return Sha256.hex(Parts.ROWS.toBytes(keys));
  }

  private static IntegrityException refused(String why) {
    return new IntegrityException(
        "The receipt was refused: %s. Do not use it; have the stated query computed again."
            .formatted(why));
  }
}
