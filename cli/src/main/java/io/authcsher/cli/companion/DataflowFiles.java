package io.authcsher.cli.companion;

import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.text.Text.quote;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Format;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the files that carry many inputs or results from one dataflow command to the
 * next.
 */
public final class DataflowFiles {
  public static final int MAX_BYTES = 1 << 30;
  private static final String INPUTS = "inputs";
  private static final String RESULTS = "results";

  public record Inputs(byte @Nullable [] stored, List<byte[]> rows) {}

  private DataflowFiles() {}

  public static void writeInputs(Path file, Inputs inputs) {
    List<byte[]> parts = new ArrayList<>(inputs.rows());
    parts.add(0, Objects.requireNonNullElse(inputs.stored(), new byte[0]));
    UserFiles.create(file, Format.DATAFLOW_BATCH.encodeWithChecksum(TEXT, INPUTS, parts));
  }

  public static void writeResults(Path file, List<byte[]> results) {
    UserFiles.create(file, Format.DATAFLOW_BATCH.encodeWithChecksum(TEXT, RESULTS, results));
  }

  public static Inputs readInputs(Path file) {
    List<byte[]> parts = read(file, INPUTS);
    if (parts.isEmpty()) {
      throw Format.DATAFLOW_BATCH.damaged();
    }
    return new Inputs(
        parts.get(0).length == 0 ? null : parts.get(0), parts.subList(1, parts.size()));
  }

  public static List<byte[]> readResults(Path file) {
    return read(file, RESULTS);
  }

  private static List<byte[]> read(Path file, String kind) {
    Format.Message<String> batch =
        Format.DATAFLOW_BATCH.decodeWithChecksum(UserFiles.read(file, MAX_BYTES), TEXT);
    if (!batch.header().equals(kind)) {
      throw new InvalidInputException(
          "%s does not hold %s. Check the order of the files.".formatted(quote(file), kind));
    }
    return batch.parts();
  }
}
