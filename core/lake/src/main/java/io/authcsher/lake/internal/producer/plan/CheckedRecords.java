package io.authcsher.lake.internal.producer.plan;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.encoding.Values;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A caller's records, each checked against its fields as it is read. */
public final class CheckedRecords implements Source, Iterable<@Nullable Object[]> {
  private final List<Field> fields;
  private final Iterable<@Nullable Object[]> records;
  private boolean hadRecords;

  public CheckedRecords(List<Field> fields, Iterable<@Nullable Object[]> records) {
    this.fields = fields;
    this.records = records;
  }

  @Override
  public List<Profile> profile(List<Integer> positions) {
    List<Profile.Builder> profiles =
        positions.stream().map(at -> new Profile.Builder(fields.get(at).name())).toList();
    for (@Nullable Object[] record : this) {
      for (int at = 0; at < positions.size(); at++) {
        profiles.get(at).add(record[positions.get(at)]);
      }
    }
    return profiles.stream().map(Profile.Builder::build).toList();
  }

  @Override
  public Iterator<@Nullable Object[]> iterator() {
    Iterator<@Nullable Object[]> all = records.iterator();
    if (hadRecords && !all.hasNext()) {
      throw new InvalidInputException(
          "The records can be read only once, and inferring bounds has used them up. Give a"
              + " collection, or declare the option bounds.COLUMN for every protected column.");
    }
    hadRecords = all.hasNext();
    return Iterators.map(all, record -> Values.checked(fields, record));
  }
}
