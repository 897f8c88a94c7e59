package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.format.DataFile;
import java.util.List;

/** Records in the slots of some rows of ciphertexts, which the keeper serves in one go. */
public sealed interface Pass permits StoredPass, ArrangedPass {
  List<DataFile> files();

  /** Returns the number of rows that hold records. The rows that only serve the check follow. */
  int rows();

  Row row(int index);
}
