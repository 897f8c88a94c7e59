package io.authcsher.spark.internal.write;

import io.authcsher.lake.Field;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.table.definition.Source;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.schema.Traits;
import io.authcsher.spark.internal.catalyst.SparkTypes;
import io.authcsher.spark.internal.read.SparkColumns;
import io.authcsher.spark.internal.session.Sessions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Tells a write what is known of a DataFrame's records.
 *
 * @param declared the columns of a catalog's table, which hold in place of the frame's own
 * @param data absent if the records cannot be read ahead
 */
record FrameSource(
    StructType given,
    StructType declared,
    Map<String, String> properties,
    ZoneId zone,
    @Nullable Dataset<Row> data)
    implements Source {

  @Override
  public boolean isRepeatable() {
    return true;
  }

  @Override
  public boolean mayBeNull(int position) {
    return declaredAt(position).orElse(given.fields()[position]).nullable();
  }

  @Override
  public Traits traits(int position) {
    return declaredAt(position).map(SparkColumns::traitsOf).orElse(Traits.NONE);
  }

  @Override
  public List<Profile> profile(List<Integer> positions) {
    List<Profile> all = new ArrayList<>(Source.super.profile(positions));
    if (data == null) {
      return all;
    }
    List<Field> fields = positions.stream().map(SparkColumns.fieldsOf(given)::get).toList();
    String described = Json.write(fields);
    Column[] columns = positions.stream().map(FrameWriter::columnAt).toArray(Column[]::new);
    QueryExecution rows = data.select(columns).queryExecution();
    for (String part :
        Sessions.run(
            () ->
                rows.toRdd()
                    .toJavaRDD()
                    .mapPartitions(own -> List.of(profileOf(own, described)).iterator())
                    .collect())) {
      Iterator<Profile> found = List.of(Json.read(part, Profile[].class)).iterator();
      all.replaceAll(profile -> profile.and(found.next()));
    }
    return all;
  }

  private Optional<StructField> declaredAt(int position) {
    return Arrays.stream(declared.fields())
        .filter(field -> field.name().equalsIgnoreCase(given.fields()[position].name()))
        .findFirst();
  }

  private static String profileOf(Iterator<InternalRow> rows, String described) {
    Field[] fields = Json.read(described, Field[].class);
    List<Profile.Builder> profiles =
        Arrays.stream(fields).map(field -> new Profile.Builder(field.name())).toList();
    rows.forEachRemaining(
        row -> {
          for (int at = 0; at < fields.length; at++) {
            profiles.get(at).add(SparkTypes.get(row, at, fields[at].type()));
          }
        });
    return Json.write(profiles.stream().map(Profile.Builder::build).toList());
  }
}
