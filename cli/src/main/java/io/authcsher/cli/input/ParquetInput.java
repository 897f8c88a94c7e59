package io.authcsher.cli.input;

import static io.authcsher.lake.internal.text.Text.quote;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;

import io.authcsher.cli.input.text.KeyList;
import io.authcsher.cli.input.text.StoredColumn;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.lake.internal.table.schema.Schema;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads a Parquet file or folder through Spark.
 *
 * @param options the options for Spark's reader
 * @param declared the types that the user gave to columns
 */
public record ParquetInput(
    Path file, Map<String, String> options, Map<String, ValueType> declared) {
  private static final String INFERS_TYPES =
      "spark.sql.sources.partitionColumnTypeInference.enabled";

  /** Folders such as zip=01234 are typed as a CSV file's cells are, so that keys stay distinct. */
  public Dataset<Row> read(SparkSession spark, Predicate<String> isKey, List<StoredColumn> stored) {
    StructType folders = folderColumnsOf(load(spark, true));
    Dataset<Row> data = load(spark, false);
    for (StructField folder : folders.fields()) {
      String name = folder.name();
      if (!declared.containsKey(name)) {
        DataType type =
            isKey.test(name)
                    || StoredColumn.named(stored, name).map(StoredColumn::isKey).orElse(false)
                ? keyType(data, folder, stored)
                : folder.dataType();
        data = data.withColumn(name, named(name).cast(type));
      }
    }
    for (Map.Entry<String, ValueType> type : declared.entrySet()) {
      int position = Schema.indexOf(List.of(data.columns()), type.getKey());
      data = converted(data, data.schema().fields()[position], type.getValue());
    }
    return data;
  }

  private Dataset<Row> load(SparkSession spark, boolean infersTypes) {
    spark.conf().set(INFERS_TYPES, infersTypes);
    // Spark would take some characters of a name for wildcards.
    String path = file.toAbsolutePath().toString().replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
    return spark.read().options(options).parquet("file:" + path);
  }

  private static StructType folderColumnsOf(Dataset<Row> data) {
    LogicalRelation files = (LogicalRelation) data.queryExecution().analyzed();
    return ((HadoopFsRelation) files.relation()).partitionSchema();
  }

  private static DataType keyType(
      Dataset<Row> data, StructField folder, List<StoredColumn> stored) {
    List<String> keys =
        data.select(named(folder.name()).cast(DataTypes.StringType))
            .distinct()
            .na()
            .drop()
            .as(Encoders.STRING())
            .collectAsList();
    ValueType type = KeyList.typeOf(folder.name(), keys, stored);
    boolean isStored = StoredColumn.named(stored, folder.name()).isPresent();
    return isStored || type.equals(ValueType.STRING) ? SparkTypes.toSpark(type) : folder.dataType();
  }

  /** Spark's cast rounds and truncates, so each value is compared with what it becomes. */
  private static Dataset<Row> converted(Dataset<Row> data, StructField field, ValueType type) {
    Column before = named(field.name());
    Column after = before.try_cast(SparkTypes.toSpark(type));
    DataType common =
        !field.dataType().equals(DataTypes.StringType)
            ? field.dataType()
            : switch (type.kind()) {
              case DECIMAL -> DataTypes.DoubleType;
              case DATE -> DataTypes.TimestampType;
              default -> SparkTypes.toSpark(type);
            };
    Column kept =
        type.isFloatingPoint()
            ? after.isNotNull()
            : after.isNotNull().and(after.try_cast(common).eqNullSafe(before.try_cast(common)));
    if (!data.filter(before.isNotNull().and(not(kept))).isEmpty()) {
      throw new InvalidInputException(
          "Column %s has a value that its type, %s, cannot hold exactly. Choose another type."
              .formatted(quote(field.name()), type));
    }
    return data.withColumn(field.name(), after);
  }

  public static Column named(String name) {
    return col(Options.join(List.of(name)));
  }
}
