package io.authcsher.spark.internal.catalog;

import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.spark.internal.read.TableRef;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.Identifier;

/** A place where the names of tables are kept. */
sealed interface TableNames permits LakeNames, MetastoreNames {

  /** Returns nothing if the name is free, or is that of a table of another format. */
  Optional<TableRef> find(Identifier name);

  /** Returns where a new table of that name goes if it is given no location. */
  Location placeFor(Identifier name);

  /** An external table was given its location, and outlives its name. */
  void add(Identifier name, TableRef table, boolean external);

  boolean isExternal(Identifier name);

  void remove(Identifier name);

  void rename(Identifier from, Identifier to);

  /** Notes that the table's log now says all about it, whatever was declared before. */
  void settle(Identifier name);
}
