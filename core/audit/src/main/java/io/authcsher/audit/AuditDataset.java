package io.authcsher.audit;

import io.authcsher.audit.internal.dataset.DatasetWriter;
import io.authcsher.audit.internal.dataset.Layout;
import io.authcsher.audit.internal.dataset.Manifest;
import io.authcsher.audit.internal.dataset.Summing;
import io.authcsher.audit.internal.scheme.Paillier;
import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.WrittenIds;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Holds encrypted records whose weighted sums anyone can check with the public key, and only the
 * owner can read. A dataset is written once and never changes.
 */
public final class AuditDataset {
  private final Place place;
  private final WrittenIds written;
  private final @Nullable UUID id;

  private AuditDataset(Place place, WrittenIds written, @Nullable UUID id) {
    this.place = place;
    this.written = written;
    this.id = id;
  }

  /** Returns the dataset at a folder, an S3 prefix, or a bare name in the default home's lake. */
  public static AuditDataset at(String location) {
    return at(location, Settings.defaultFolder(), Map.of());
  }

  /**
   * Returns the dataset at a location, with the settings of a home if that exists. The map
   * overrides settings such as {@code s3.endpoint}.
   */
  public static AuditDataset at(String location, Path home, Map<String, String> settings) {
    return new AuditDataset(
        Place.of(home, settings, location), DatasetWriter.writtenFrom(Settings.of(home)), null);
  }

  /**
   * Returns this dataset, bound to the id that its write returned. Verifying needs the id, unless
   * this home wrote the dataset to this location and so has noted it.
   */
  public AuditDataset withId(UUID expected) {
    return new AuditDataset(place, written, expected);
  }

  /**
   * Commits all records or none, and returns the dataset's id.
   *
   * @param options {@code clear} names the columns that stay readable. Also {@code weightBits} and
   *     {@code scale.COLUMN}.
   */
  public UUID write(
      AuditKey key,
      List<Field> fields,
      Map<String, String> options,
      Iterable<@Nullable Object[]> records) {
    DatasetWriter writer = DatasetWriter.plan(place, key.numbers, fields, new Options(options));
    return writer.commit(written, () -> writer.write(records.iterator())).id();
  }

  /** Computes the query's encrypted sums. This is the server's work, and takes no key. */
  public Receipt sum(AuditQuery query) {
    Manifest manifest = Manifest.read(place);
    Summing summing = new Summing(place.store(), manifest, query.stated());
    return new Receipt(summing.receiptOf(summing.evaluate(manifest.parts())));
  }

  /**
   * Returns only if the receipt holds exactly that query's sums, over the dataset with the
   * {@linkplain #withId expected id} that the key's owner signed. It reads the clear columns, and
   * no record's ciphertext.
   *
   * @throws IntegrityException otherwise
   */
  public Totals verify(AuditPublicKey key, AuditQuery query, Receipt receipt) {
    return totals(key.numbers, query, receipt, null);
  }

  /** Checks the receipt as {@link #verify} does, and only then decrypts it. */
  public Totals open(AuditKey key, AuditQuery query, Receipt receipt) {
    return totals(
        key.numbers.known(),
        query,
        receipt,
        new Paillier(key.numbers.primes().get(0), key.numbers.primes().get(1)));
  }

  private Totals totals(
      PublicNumbers key, AuditQuery query, Receipt receipt, @Nullable Paillier owner) {
    Manifest manifest = Manifest.read(place, key);
    if (!expectedId(manifest).equals(manifest.id())) {
      throw new IntegrityException(
          "The store holds another dataset of that name, with the id %s. Check the id, or restore the dataset."
              .formatted(manifest.id()));
    }
    Summing summing = new Summing(place.store(), manifest, query.stated());
    List<Field> keys = summing.weighting().keyFields();
    List<String> columns = manifest.layout().slots().stream().map(Layout.Slot::name).toList();
    List<Totals.Group> groups = new ArrayList<>();
    summing
        .verify(receipt.file)
        .forEach(
            (texts, sum) -> {
              Map<String, BigDecimal> sums = new LinkedHashMap<>();
              if (owner != null) {
                List<BigDecimal> totals =
                    manifest
                        .layout()
                        .unpack(
                            owner.decryptSigned(sum.product().encrypted()),
                            summing.weighting().scale());
                for (int at = 0; at < columns.size(); at++) {
                  sums.put(columns.get(at), totals.get(at));
                }
              }
              groups.add(
                  new Totals.Group(
                      valuesOf(keys, texts), sum.records(), Collections.unmodifiableMap(sums)));
            });
    return new Totals(
        manifest.id(), Instant.parse(manifest.written()), keys, columns, List.copyOf(groups));
  }

  private UUID expectedId(Manifest found) {
    return id != null
        ? id
        : written
            .at(place.location())
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "Without the dataset's id, a store could pass off another of that name. Get the id from the owner, and give it with --id or withId. The store holds %s, signed at %s."
                            .formatted(found.id(), found.written())));
  }

  private static List<@Nullable Object> valuesOf(List<Field> fields, List<@Nullable String> texts) {
    List<@Nullable Object> values = new ArrayList<>();
    for (String text : texts) {
      values.add(text == null ? null : Values.fromText(fields.get(values.size()).type(), text));
    }
    return values;
  }
}
