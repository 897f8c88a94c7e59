package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.log.Snapshot;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A table's log, through the authority's acknowledgement and a reader's replay. */
class LogFuzzTest {
  @FuzzTarget
  void commit(byte[] input) {
    check(
        input,
        damage -> {
          SignedLog log = new SignedLog();
          log.commit(
              damage.message(
                  damage.below(2) == 0
                      ? Samples.firstCommit()
                      : log.checkpointOf(Samples.listing())));
          use(log.read());
        });
  }

  @FuzzTarget
  void changedSchema(byte[] input) {
    check(
        input,
        damage -> {
          SignedLog log = new SignedLog();
          log.commit(damage.message(Samples.schemaChange(log.commit(Samples.firstCommit()))));
          use(log.read());
        });
  }

  @FuzzTarget
  void checkpointPart(byte[] input) {
    check(
        input,
        damage -> {
          SignedLog log = new SignedLog();
          log.commit(log.checkpointOf(damage.message(Samples.listing())));
          use(log.read());
        });
  }

  static void use(Snapshot table) {
    Schema schema = table.schema();
    assertThat(table.shareBytes()).isNotNegative();
    if (schema.index() != null) {
      assertThat(schema.column(schema.index())).isNotNull();
    }
    assertThat(ReadOptions.parse(Map.of("keyColumn", "id", "keys", "7")).candidates(table))
        .isSubsetOf(table.files());
    for (Column column : schema.columns()) {
      assertThat(column.type().toString()).isNotEmpty();
      if (column.encoding() != null) {
        assertThat(column.encoding().range().toText(column.type())).contains("..");
      }
    }
    for (DataFile file : table.files()) {
      file.encodings()
          .forEach(
              (id, encoding) ->
                  assertThat(encoding.range().toText(schema.column(id).type())).contains(".."));
      if (file.clear() != null) {
        assertThat(file.clear().sha256()).isNotNull();
        assertThat(file.clear().bytes()).isNotNegative();
      }
      for (int id : schema.ids()) {
        ValueType type = schema.column(id).type();
        file.range(schema, id).stream()
            .flatMap(range -> Stream.of(range.min(), range.max()))
            .filter(Objects::nonNull)
            .forEach(
                text ->
                    assertThat(Values.fromText(type, text)).isInstanceOf(type.kind().valueClass()));
      }
    }
  }
}
