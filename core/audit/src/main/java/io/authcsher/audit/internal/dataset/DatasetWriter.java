package io.authcsher.audit.internal.dataset;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.audit.internal.scheme.Encryptor;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.audit.internal.scheme.SecretNumbers;
import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.WrittenIds;
import io.authcsher.lake.internal.table.encoding.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans a dataset, encrypts each task's records, and commits them all or none. */
public record DatasetWriter(Place place, SecretNumbers key, Manifest planned, List<Field> fields) {
  // JSON can take six bytes for a character.
  private static final int MAX_PART_CHARACTERS = Parts.MAX_BYTES / 16;

  public DatasetWriter {
    if (!key.known().fingerprint().equals(planned.key().fingerprint())) {
      throw new InvalidInputException(
          "An executor's audit key is not the driver's. Give them all the same key file.");
    }
  }

  public static DatasetWriter plan(
      Place place, SecretNumbers key, List<Field> fields, Options options) {
    if (place.store().exists(Manifest.FILE)) {
      throw exists(place);
    }
    return new DatasetWriter(
        place,
        key,
        Manifest.start(place.name(), key.known(), Layout.plan(fields, options, key.known().bits())),
        fields);
  }

  /** Returns a home's notes of the datasets that were committed from it. */
  public static WrittenIds writtenFrom(Settings home) {
    return new WrittenIds(Companion.AUDIT.defaultKey(home).resolveSibling("written"));
  }

  /** Encrypts and stores the records as parts, which no reader sees until they are committed. */
  public List<Manifest.Part> write(Iterator<@Nullable Object[]> records) {
    Scheme scheme = planned.scheme();
    Parts parts = new Parts(place.store(), planned.layout(), scheme);
    List<Manifest.Part> stored = new ArrayList<>();
    try (Encryptor encryptor = new Encryptor(key, scheme)) {
      while (records.hasNext()) {
        List<List<@Nullable String>> clear = new ArrayList<>();
        List<BigInteger> packed = new ArrayList<>();
        for (long size = 0;
            records.hasNext() && packed.size() < Parts.MAX_ROWS && size < MAX_PART_CHARACTERS; ) {
          size += split(Values.checked(fields, records.next()), clear, packed);
        }
        stored.add(parts.write(clear, encryptor.encrypt(packed)));
      }
    }
    return stored;
  }

  /**
   * Runs the tasks that write the parts. If it is certain that nothing was committed, it deletes
   * them.
   */
  public Manifest commit(WrittenIds written, Supplier<List<Manifest.Part>> tasks) {
    Manifest manifest;
    byte[] signed;
    try {
      manifest = planned.with(tasks.get());
      Set<String> stored = Set.copyOf(place.store().list(Parts.folderOf(planned.id())));
      if (!manifest.parts().stream().allMatch(part -> stored.contains(part.id() + ".ciphers"))) {
        throw new InvalidInputException(
            "The executors' parts are not in the driver's store. Write to S3, or to a folder that"
                + " they share.");
      }
      signed = manifest.signedBy(key);
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      discard();
      throw e;
    }
    if (!place.store().create(Manifest.FILE, signed)) {
      discard();
      throw exists(place);
    }
    written.note(place.location(), manifest.id());
    return manifest;
  }

  private void discard() {
    place
        .store()
        .walk(Parts.folderOf(planned.id()))
        .forEach(item -> place.store().delete(item.name()));
  }

  /** Returns about how many characters the clear values take. */
  private long split(
      @Nullable Object[] record, List<List<@Nullable String>> clear, List<BigInteger> packed) {
    List<@Nullable String> texts = new ArrayList<>();
    List<@Nullable Object> numbers = new ArrayList<>();
    for (int at = 0; at < record.length; at++) {
      Object value = record[at];
      if (texts.size() < planned.layout().clear().size()
          && planned.layout().clear().get(texts.size()).equals(fields.get(at))) {
        texts.add(value == null ? null : textOf(value, fields.get(at).type()));
      } else {
        numbers.add(value);
      }
    }
    long size = texts.stream().mapToLong(text -> 1 + (text == null ? 0 : text.length())).sum();
    if (size > MAX_PART_CHARACTERS) {
      throw new InvalidInputException(
          "A record's clear values have over four million characters. Leave the long column out.");
    }
    clear.add(texts);
    packed.add(planned.layout().pack(numbers));
    return size;
  }

  /** Equal values have equal texts, which groups rely on. */
  private static String textOf(Object value, ValueType type) {
    if (type.isFloatingPoint() && ((Number) value).doubleValue() == 0) {
      return "0.0";
    }
    return Values.toText(
        value instanceof BigDecimal decimal
            ? decimal.setScale(type.scale(), RoundingMode.UNNECESSARY)
            : value);
  }

  private static InvalidInputException exists(Place place) {
    return new InvalidInputException(
        "There is a dataset at %s already, and a signed one never changes. Choose another name."
            .formatted(quote(place.location())));
  }
}
