package io.authcsher.lake.internal.table.definition;

import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.schema.Traits;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Tells a write what can be known about its records before it stores them. */
public interface Source {
  /** The records arrive only once, so each file's bounds grow as its values demand. */
  Source UNKNOWN = new Source() {};

  /** Returns a profile for each of those fields, from one pass over the records. */
  default List<Profile> profile(List<Integer> positions) {
    return Collections.nCopies(positions.size(), Profile.EMPTY);
  }

  /** Returns true if the records may be read once more only to spare the files from growing. */
  default boolean isRepeatable() {
    return false;
  }

  default boolean mayBeNull(int position) {
    return true;
  }

  /** Returns what a column that the field creates is to enforce. */
  default Traits traits(int position) {
    return Traits.NONE;
  }

  /** Returns the properties of a table that the write creates. */
  default Map<String, String> properties() {
    return Map.of();
  }

  /** Returns the time zone of times in options that name none. */
  default ZoneId zone() {
    return ZoneOffset.UTC;
  }
}
