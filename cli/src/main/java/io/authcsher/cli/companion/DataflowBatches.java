package io.authcsher.cli.companion;

import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.dataflow.internal.owner.Batch;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.WrittenIds;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which batch of one program went to which file, beside the owner's key. A server could
 * otherwise hand back a whole earlier batch.
 */
final class DataflowBatches {
  private final WrittenIds written;

  DataflowBatches(Path keyFile, UUID program) {
    this.written =
        new WrittenIds(
            keyFile.resolveSibling(keyFile.getFileName() + ".batches").resolve(program.toString()));
  }

  void note(Path file, UUID batch) {
    written.note(Location.of(file), batch);
  }

  /** Throws if the file should hold another batch, and tells the user if that is unknown. */
  void require(Path file, Batch found, @Nullable UUID stated, PrintWriter notices) {
    UUID expected = stated != null ? stated : written.at(Location.of(file)).orElse(null);
    if (expected != null) {
      if (!expected.equals(found.id())) {
        throw new IntegrityException(
            "%s holds another batch than %s. Use your own copy of the file, or give --batch with the id that 'encrypt' printed for it."
                .formatted(quote(file), expected));
      }
    } else if (found.numbered()) {
      notices.printf(
          "These are the rows of batch %s. Check that 'encrypt' printed that id, or give it with"
              + " --batch.%n",
          found.id());
    } else if (written.isEmpty() && !found.inputs().isEmpty()) {
      notices.printf(
          "These inputs are from release 0.1.0, which did not number rows. Trust the row numbers"
              + " only if the file is your own copy.%n");
    } else {
      throw new IntegrityException(
          "%s does not show its rows to be complete, since it is empty or from release 0.1.0. If it is your own copy, and not the server's, give --batch %s."
              .formatted(quote(file), found.id()));
    }
  }
}
