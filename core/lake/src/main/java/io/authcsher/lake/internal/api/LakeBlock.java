package io.authcsher.lake.internal.api;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.Block;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.table.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds the values of one block by column name. */
final class LakeBlock extends Block {
  private final List<String> names;
  private final @Nullable Object[] values;

  LakeBlock(List<String> names, @Nullable Object[] values) {
    this.names = names;
    this.values = values;
  }

  @Override
  public Encrypted encrypted(String column) {
    if (values[Schema.indexOf(names, column)] instanceof Value value) {
      return new EncryptedValue(value);
    }
    throw new InvalidInputException(
        "Column %s is not protected. Ask for its clear value.".formatted(quote(column)));
  }

  @Override
  public @Nullable Object clear(String column) {
    Object value = values[Schema.indexOf(names, column)];
    if (value instanceof Value) {
      throw new InvalidInputException(
          "Column %s is protected. Ask for its encrypted value.".formatted(quote(column)));
    }
    return value;
  }
}
