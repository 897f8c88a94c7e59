package io.authcsher.lake.internal.table.file;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.mapByInt;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.ValueRange;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Geometry;
import io.authcsher.lake.internal.table.schema.Schema;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run of records: one share file and one Parquet file, as a commit describes them.
 *
 * @param generation which of the producer's root keys it is under
 * @param columns how many the table had then. Those added later hold NULL.
 * @param encodings by column id, for the protected columns
 * @param partition by column id, as text, for the partition columns that are not NULL
 * @param clear absent if the table has no clear column
 * @param maskKey only in a one-sided table: its mask key, under the storage key
 */
public record DataFile(
    UUID id,
    String producer,
    int generation,
    int columns,
    int records,
    Geometry geometry,
    int tagEpoch,
    Map<Integer, Encoding> encodings,
    Map<Integer, String> partition,
    @Nullable ClearPart clear,
    byte @Nullable [] maskKey) {

  public static final String FOLDER = "data";

  public static final Codec<DataFile> CODEC =
      Codec.object(
          (file, out) ->
              out.put("id", ID, file.id)
                  .put("producer", TEXT, file.producer)
                  .put("generation", INT, file.generation)
                  .put("columns", INT, file.columns)
                  .put("records", INT, file.records)
                  .put("geometry", Geometry.CODEC, file.geometry)
                  .put("tagEpoch", INT, file.tagEpoch)
                  .put("encodings", mapByInt(Encoding.CODEC), file.encodings)
                  .put("partition", mapByInt(TEXT), file.partition)
                  .optional("clear", ClearPart.CODEC, file.clear)
                  .optional("maskKey", BYTES, file.maskKey),
          in ->
              new DataFile(
                  in.get("id", ID),
                  in.get("producer", TEXT),
                  in.get("generation", INT),
                  in.get("columns", INT),
                  in.get("records", INT),
                  in.get("geometry", Geometry.CODEC),
                  in.get("tagEpoch", INT),
                  in.get("encodings", mapByInt(Encoding.CODEC)),
                  in.get("partition", mapByInt(TEXT)),
                  in.optional("clear", ClearPart.CODEC),
                  in.optional("maskKey", BYTES)));

  /**
   * The Parquet file of the clear columns.
   *
   * @param without the ids of the clear columns that had been dropped before it was written
   */
  public record ClearPart(
      int bytes, String sha256, Map<Integer, ValueRange> ranges, List<Integer> without) {
    private static final Codec<ClearPart> CODEC =
        Codec.object(
            (part, out) ->
                out.put("bytes", INT, part.bytes)
                    .put("sha256", TEXT, part.sha256)
                    .put("ranges", mapByInt(ValueRange.CODEC), part.ranges)
                    .optional(
                        "without", Codecs.list(INT), part.without.isEmpty() ? null : part.without),
            in ->
                new ClearPart(
                    in.get("bytes", INT),
                    in.get("sha256", TEXT),
                    in.get("ranges", mapByInt(ValueRange.CODEC)),
                    in.getOrDefault("without", Codecs.list(INT), List.of())));

    public ClearPart {
      requireNonNull(sha256);
      requireNonNull(ranges);
      if (bytes < 0 || bytes == Integer.MAX_VALUE) {
        throw new IllegalArgumentException("no such size");
      }
    }
  }

  public DataFile {
    Stream.of(id, geometry, encodings, partition).forEach(Objects::requireNonNull);
    encodings.values().forEach(Objects::requireNonNull);
    if (!Names.isValid(producer)
        || generation < 0
        || records < 1
        || records > ShareLayout.MAX_RECORDS) {
      throw new IllegalArgumentException("no such file");
    }
  }

  /**
   * Returns a producer's folder. Each has its own, so that the store can keep the others out of it.
   */
  public static String folderOf(String producer) {
    return FOLDER + "/" + producer;
  }

  public static String name(String producer, Object file, String extension) {
    return folderOf(producer) + "/" + file + extension;
  }

  public String clearName() {
    return name(producer, id, ".parquet");
  }

  /** Returns half of the file's random id, which is enough to tell a table's files apart. */
  public long number() {
    return id.getMostSignificantBits();
  }

  public String indexName() {
    return name(producer, id, ".index");
  }

  /** Returns the names of all objects that the file may have in the store. */
  public List<String> objects() {
    String shares = name(producer, tags(), ".shares");
    return clear == null ? List.of(shares) : List.of(shares, clearName(), indexName());
  }

  public boolean has(int column) {
    return column < columns;
  }

  /** Returns false if its description contradicts the schema. */
  public boolean fits(Schema schema) {
    return columns <= schema.columns().size()
        && schema.ids().stream().allMatch(id -> fits(id, schema.column(id)))
        && encodings.keySet().stream().allMatch(id -> id >= 0 && has(id));
  }

  private boolean fits(int id, Column column) {
    Encoding encoding = encodings.get(id);
    if (!has(id) || column.encoding() == null) {
      return encoding == null
          && (has(id) ? column.role() != Column.Role.CLEAR || clear != null : column.added());
    }
    return encoding != null
        && (encoding.nullable() || !column.added())
        && encoding.indicators() <= column.binCount();
  }

  /** Returns true if the table has gained bins that its records have no bits for. */
  public boolean lacksBins(Schema schema) {
    return schema.ids(Column.Role.PROTECTED).stream()
        .filter(this::has)
        .anyMatch(
            id -> {
              Bins bins = schema.column(id).bins();
              int stored = encoding(id).indicators();
              // New categories need no new bits, since none of the file's records can be in them.
              return bins != null
                  && !bins.compact()
                  && stored < (bins.buckets() ? bins.count() : 1);
            });
  }

  /** Returns true if it still stores a column that was dropped. */
  public boolean hasDroppedColumn(Schema schema) {
    return schema.droppedIds().stream().anyMatch(column -> stores(schema, column));
  }

  public boolean stores(Schema schema, int column) {
    return schema.column(column).role() == Column.Role.CLEAR
        ? has(column) && clear != null && !clear.without().contains(column)
        : encodings.containsKey(column);
  }

  public List<@Nullable Object> partitionValues(Schema schema) {
    List<@Nullable Object> values = new ArrayList<>();
    schema.ids(Column.Role.PARTITION).forEach(id -> values.add(partitionValue(schema, id)));
    return values;
  }

  public DataFile inEpoch(int epoch) {
    return new DataFile(
        id,
        producer,
        generation,
        columns,
        records,
        geometry,
        epoch,
        encodings,
        partition,
        clear,
        maskKey);
  }

  /** Returns the keys of this file, given its producer's keys for the table. */
  public TableKeys ownKeys(TableKeys table) {
    return maskKey == null ? table : table.oneSided();
  }

  public Encoding encoding(int column) {
    return requireNonNull(encodings.get(column));
  }

  public @Nullable Object partitionValue(Schema schema, int column) {
    return valueOf(schema.column(column), partition.get(column));
  }

  /** Returns a clear column's range, or nothing if nothing is known of its values. */
  public Optional<ValueRange> range(Schema schema, int column) {
    Optional<ValueRange> stated = statedRange(schema, column);
    // A text that is no value must show as damage here, and not in whoever compares it.
    stated.ifPresent(
        range ->
            Stream.of(range.min(), range.max())
                .forEach(text -> valueOf(schema.column(column), text)));
    return stated;
  }

  private static @Nullable Object valueOf(Column column, @Nullable String text) {
    try {
      return text == null ? null : Values.fromText(column.type(), text);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw Format.COMMIT.damaged();
    }
  }

  private Optional<ValueRange> statedRange(Schema schema, int column) {
    if (schema.column(column).role() == Column.Role.PARTITION || !has(column)) {
      String text = partition.get(column);
      return Optional.of(new ValueRange(text, text, text == null));
    }
    return Optional.ofNullable(clear == null ? null : clear.ranges().get(column));
  }

  public Tags tags() {
    return new Tags(id, tagEpoch);
  }

  public List<Stripe> stripes() {
    return IntStream.range(0, geometry.stripeCount(records))
        .mapToObj(index -> geometry.stripe(index, records))
        .toList();
  }

  public StripeKeys keys(TableKeys table, Stripe stripe, DigitId digit) {
    return new StripeKeys(ownKeys(table), id, tagEpoch, stripe, digit.column(), digit.digit());
  }

  public ShareLayout layout(UUID tableId, Schema schema) {
    List<ShareLayout.Digit> digits = new ArrayList<>();
    new TreeMap<>(encodings)
        .forEach(
            (column, encoding) -> {
              for (int digit : encoding.digits()) {
                digits.add(
                    new ShareLayout.Digit(
                        new DigitId(column, digit),
                        schema.column(column).storedName(),
                        encoding.bits(digit)));
              }
            });
    return new ShareLayout(tableId, id, producer, generation, tagEpoch, records, geometry, digits);
  }
}
