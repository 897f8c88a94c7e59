package io.authcsher.dataflow;

import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.lake.IntegrityException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a compiled program on the untrusted side, with no key. A program is code, so take it only
 * from its owner.
 */
public final class DataflowServer {
  private final Runner runner;

  /** The stored arguments are null for a program without any. */
  public DataflowServer(byte[] program, byte @Nullable [] stored, TrustedModule module) {
    ProgramFile file = ProgramFile.read(program);
    this.runner =
        new Runner(
            file, file.load(), stored == null ? null : Arguments.read(stored), module.oracle);
  }

  /**
   * Returns a result for each input. Up to 64 run at a time, and their calls to the module travel
   * together.
   *
   * @throws IntegrityException if the module stopped a run
   */
  public List<byte[]> run(List<byte[]> inputs) {
    return runner.run(inputs.stream().map(Arguments::read).toList()).stream()
        .map(Outcome::toBytes)
        .toList();
  }
}
