package io.authcsher.lake;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes tables, and reads its own records back. A record is an array of values of its fields'
 * {@linkplain ValueType.Kind#valueClass classes}. A table is a folder, an S3 prefix, or a bare name
 * in the home's lake.
 */
public abstract class Producer {
  /** Programs get instances from the library, and do not extend this class. */
  protected Producer() {}

  /**
   * Commits all records or none. Nothing is stored in the clear unless the option {@code clear} or
   * {@code partitionBy} names it.
   *
   * @param records iterated twice when the write creates a table and must infer its bounds, or when
   *     those are tight
   */
  public abstract void write(
      String table,
      List<Field> fields,
      WriteMode mode,
      Map<String, String> options,
      Iterable<@Nullable Object[]> records);

  /** Creates an empty table unless it exists. Bounds that it does not declare follow the data. */
  public abstract void create(String table, List<Field> fields, Map<String, String> options);

  /**
   * Returns an appender, which adds a few records at a time. Its files are unbatched, so that reads
   * can pack them densely.
   */
  public abstract Appender appender(String table);

  /** Returns an appender with write options, such as wider bounds. */
  public abstract Appender appender(String table, Map<String, String> options);

  /**
   * Deletes this producer's records whose value in a clear column, which may be null, passes the
   * test. Returns how many. The table's owner is refused if the test passes a record of another
   * producer, unless the setting {@code otherProducers} is {@code keep}.
   */
  public abstract long delete(String table, String clearColumn, Predicate<@Nullable Object> test);

  /**
   * Deletes as {@link #delete} does, but leaves such a record in no version. If there was one, the
   * versions before now can no longer be read.
   */
  public abstract Erasure erase(String table, String clearColumn, Predicate<@Nullable Object> test);

  /** Returns the operations that compact, check and clean up this producer's part of a table. */
  public abstract Upkeep upkeep(String table);

  /**
   * Returns the grants that say who may read this producer's records in that table, and write to
   * it. The table need not exist yet.
   */
  public abstract Grants grants(String table);

  /** Returns the grants that cover every table, future ones included. */
  public abstract Grants grantsOnAllTables();

  /**
   * Returns what applications have asked of this producer's records in that table, newest first.
   * The stream fetches more from the key authority as it is read.
   */
  public abstract Stream<LoggedQuery> queries(String table);

  /** Returns a table's columns, or nothing if there is no such table. */
  public abstract Optional<List<Field>> fields(String table);

  /**
   * Returns this producer's records in the order of their files, each checked against its tags
   * before it is given.
   *
   * @throws IntegrityException on reaching a file that was changed
   */
  public abstract Stream<@Nullable Object[]> read(String table);

  /** Reads the version that the option {@code versionAsOf} or {@code timestampAsOf} names. */
  public abstract Stream<@Nullable Object[]> read(String table, Map<String, String> options);
}
