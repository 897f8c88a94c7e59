package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.query.plan.Sides;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records in the slots of some rows of ciphertexts, which the keeper serves in one go. */
public sealed interface Pass permits StoredPass, ArrangedPass {
  List<DataFile> files(int side);

  /**
   * Returns a column's encoding in each file of its side, or null where a file does not have it.
   * One more null follows, for the slots that have no record on that side.
   */
  default List<@Nullable Encoding> encodingsOf(int column) {
    List<@Nullable Encoding> encodings = new ArrayList<>();
    files(Sides.sideOf(column))
        .forEach(file -> encodings.add(file.encodings().get(Sides.idInTable(column))));
    encodings.add(null);
    return encodings;
  }

  /** Returns the number of rows that hold records. The rows that only serve the check follow. */
  int rows();

  Row row(int index);
}
