package io.authcsher.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.process.Children;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the widest queries in a child process, where all parties share a small heap. */
@Tag("slow")
class SmallHeapTest {
  private static final String HEAP = "-Xmx1g";
  // Spark refuses to start with much less.
  private static final String APPLICATION_HEAP = "-Xmx512m";

  private static Cli cli;

  @TempDir Path scratch;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    cli = Cli.withHome(folder);
  }

  @Test
  void aMillionGroups() throws IOException, InterruptedException {
    int groups = 1_000_000;
    int[] values = new Random(1).ints(groups + groups / 2).toArray();
    put("grouped", "k,x", values.length, at -> at % groups + "," + values[at], "--clear", "k");
    long[] sums = new long[groups];
    IntStream.range(0, values.length).forEach(at -> sums[at % groups] += values[at]);

    List<String> answer = query("SELECT k, sum(x) FROM grouped GROUP BY k ORDER BY k");

    assertThat(answer.size()).isEqualTo(groups);
    for (int group = 0; group < groups; group++) {
      assertThat(answer.get(group)).isEqualTo(group + "," + sums[group]);
    }
  }

  @Test
  void aThousandSums() throws IOException, InterruptedException {
    int[] values = new Random(2).ints(5000).toArray();
    put("weighted", "id,x", values.length, at -> at + "," + values[at], "--clear", "id");
    // Each sum has a weight of its own, so none follows from the others.
    List<Integer> moduli = IntStream.range(2, 1002).boxed().toList();

    List<String> answer =
        query(
            moduli.stream()
                .map(modulus -> "sum(bigint(x) * (id % " + modulus + "))")
                .collect(joining(", ", "SELECT ", " FROM weighted")));

    assertThat(answer)
        .containsExactly(
            moduli.stream()
                .map(
                    modulus ->
                        IntStream.range(0, values.length)
                            .mapToLong(id -> (long) values[id] * (id % modulus))
                            .sum())
                .map(String::valueOf)
                .collect(joining(",")));
  }

  @Test
  void aSumByAProtectedKeyOf256Categories() throws IOException, InterruptedException {
    List<String> kinds = IntStream.range(0, 256).mapToObj("k%03d"::formatted).toList();
    int[] values = new Random(3).ints(20_000).toArray();
    put(
        "sorted",
        "kind,x",
        values.length,
        at -> kinds.get(at % kinds.size()) + "," + values[at],
        "--option",
        "categories.kind=" + String.join(",", kinds));
    long[] sums = new long[kinds.size()];
    IntStream.range(0, values.length).forEach(at -> sums[at % sums.length] += values[at]);

    assertThat(query("SELECT kind, sum(x) FROM sorted GROUP BY kind ORDER BY kind"))
        .isEqualTo(
            IntStream.range(0, sums.length)
                .mapToObj(at -> kinds.get(at) + "," + sums[at])
                .toList());
  }

  /** The answer takes over 1.1 GB, as text and as Spark's rows. */
  @Test
  void anAnswerLargerThanTheHeap() throws IOException, InterruptedException {
    int groups = 5_000_000;
    String padding = "x".repeat(200);
    put("tall", "k,x", groups, at -> at + "," + valueOf(at), "--clear", "k");
    String sql =
        "SELECT k, sum(x) s, concat(repeat('x', 200), sum(x)) t FROM tall GROUP BY k ORDER BY s";
    String export = scratch.resolve("export").toString();

    run(HEAP, "query", sql, "--export", export);
    for (List<String> command :
        List.of(List.of(APPLICATION_HEAP, "open", export), List.of(HEAP, "query", sql))) {
      Path out = run(command.get(0), command.get(1), command.get(2), "--format", "csv");

      assertThat(Files.size(out)).isGreaterThan(1_100_000_000);
      try (BufferedReader lines = Files.newBufferedReader(out)) {
        assertThat(lines.readLine()).isEqualTo("k,s,t");
        for (int group = groups - 1; group >= 0; group--) {
          assertThat(lines.readLine())
              .isEqualTo(group + "," + valueOf(group) + "," + padding + valueOf(group));
        }
        assertThat(lines.readLine()).isNull();
      }
    }
  }

  @Test
  void groupsWithWideKeys() throws IOException, InterruptedException {
    int groups = 600_000;
    put("wide", "k,x", groups, at -> at + "," + valueOf(at), "--clear", "k");

    Path out =
        run(
            HEAP,
            "query",
            "SELECT concat(repeat('x', 1000), k), sum(x) FROM wide GROUP BY 1",
            "--format",
            "csv");

    BitSet seen = new BitSet();
    try (Stream<String> lines = Files.lines(out)) {
      lines
          .skip(1)
          .forEach(
              line -> {
                int group = Integer.parseInt(line.substring(1000, line.indexOf(',')));
                assertThat(line).endsWith("," + valueOf(group));
                seen.flip(group);
              });
    }
    assertThat(seen.cardinality()).isEqualTo(groups);
  }

  private static int valueOf(int group) {
    return 1000 - 7 * group;
  }

  private static void put(
      String table, String header, int records, IntFunction<String> record, String... flags)
      throws IOException {
    String csv = IntStream.range(0, records).mapToObj(record).collect(joining("\n"));
    Cli.Result result = cli.put(header + "\n" + csv + "\n", table, flags);
    assertThat(result.status()).as(result.err()).isZero();
  }

  /** Returns the lines of the answer after its header. */
  private List<String> query(String sql) throws IOException, InterruptedException {
    List<String> lines = Files.readAllLines(run(HEAP, "query", sql, "--format", "csv"));
    return lines.subList(1, lines.size());
  }

  /** Returns the file that has what the command printed. */
  private Path run(String heap, String... arguments) throws IOException, InterruptedException {
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    Path temporary = Files.createDirectories(scratch.resolve("temporary"));
    List<String> command = new ArrayList<>();
    command.add(Children.tool("java"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.startsWith("--add-opens"))
        .forEach(command::add);
    // Spark runs a task on each processor, and every task takes its share of the heap.
    command.addAll(List.of(heap, "-XX:ActiveProcessorCount=2", "-XX:+ExitOnOutOfMemoryError"));
    command.add("-Djava.io.tmpdir=" + temporary);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--home", cli.folder().resolve("home").toString()));
    Process child =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    try {
      assertThat(child.waitFor()).as(Files.readString(err)).isZero();
    } finally {
      child.destroyForcibly();
    }
    assertThat(temporary).isEmptyDirectory();
    return out;
  }
}
