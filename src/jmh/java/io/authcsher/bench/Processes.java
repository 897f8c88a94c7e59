package io.authcsher.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The memory and the cores of running processes, as Linux shows them. */
final class Processes {
  private Processes() {}

  /** Returns the CPU time of the children that this process has waited for, and of theirs. */
  static double secondsOfEndedChildren() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    // These are cutime and cstime, in hundredths of a second.
    return (double) (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100;
  }

  static long peakBytes(ProcessHandle process) {
    return 1024 * Long.parseLong(status(process, "VmHWM").replace(" kB", ""));
  }

  static void forgetPeak(ProcessHandle process) {
    try {
      Files.writeString(Path.of("/proc/" + process.pid(), "clear_refs"), "5");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Integer> allowedCores() {
    BigInteger mask =
        new BigInteger(status(ProcessHandle.current(), "Cpus_allowed").replace(",", ""), 16);
    return IntStream.range(0, mask.bitLength()).filter(mask::testBit).boxed().toList();
  }

  /**
   * Pins this process and its servers. A thread that ends meanwhile fails taskset, so this repeats
   * it.
   */
  static void pinAll(List<Integer> cores) throws IOException, InterruptedException {
    String list = cores.stream().map(String::valueOf).collect(Collectors.joining(","));
    ProcessHandle self = ProcessHandle.current();
    for (ProcessHandle process : Stream.concat(Stream.of(self), self.descendants()).toList()) {
      ProcessBuilder command =
          new ProcessBuilder("taskset", "-apc", list, Long.toString(process.pid()))
              .redirectOutput(ProcessBuilder.Redirect.DISCARD);
      for (int attempt = 1; command.start().waitFor() != 0; attempt++) {
        if (attempt == 3) {
          throw new IOException("taskset failed");
        }
      }
    }
  }

  private static String status(ProcessHandle process, String name) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/" + process.pid(), "status"))) {
      return lines
          .filter(line -> line.startsWith(name + ":"))
          .findFirst()
          .orElseThrow()
          .substring(name.length() + 1)
          .strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
