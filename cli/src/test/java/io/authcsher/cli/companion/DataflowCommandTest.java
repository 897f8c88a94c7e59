package io.authcsher.cli.companion;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.Cli;
import io.authcsher.cli.common.ExitStatus;
import io.authcsher.dataflow.DataflowClient;
import io.authcsher.dataflow.DataflowKey;
import io.authcsher.dataflow.DataflowServer;
import io.authcsher.dataflow.TrustedModule;
import io.authcsher.dataflow.internal.server.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that can edit both files tries to have a result printed for another row. */
class DataflowCommandTest {
  private static final Path FIRST_RELEASE = Path.of("../compatibility/v1");
  private static final String TODAY = "row,element,result\n1,0,5.0\n2,0,12.0\n";

  @TempDir Path folder;
  DataflowKey key;
  byte[] program;

  record Row(byte[] input, byte[] result) {
    Row under(Row other) {
      Arguments arguments = Arguments.read(input);
      Arguments.Header own = arguments.header();
      Arguments.Header edited =
          new Arguments.Header(
              DataflowClient.idOf(other.input),
              own.program(),
              own.stored(),
              own.values(),
              own.ticket(),
              own.attempts());
      return new Row(new Arguments(edited, arguments.ciphertexts()).toBytes(), other.result);
    }
  }

  record Batch(String id, List<Row> rows) {}

  @BeforeEach
  void takeAProgramOfTheFirstRelease() throws IOException {
    Files.createDirectory(folder.resolve("home"));
    PathUtils.copyDirectory(
        FIRST_RELEASE.resolve("home/dataflow"), folder.resolve("home/dataflow"));
    key = DataflowKey.load(folder.resolve("home/dataflow/default.key"));
    program = Files.readAllBytes(FIRST_RELEASE.resolve("basket.program"));
    Files.write(folder.resolve("program"), program);
    Files.writeString(folder.resolve("rates.csv"), "rates\n2\n1.5\n");
  }

  Cli.Result run(String line) {
    return new Cli(folder).run(("dataflow " + line).replace("@", folder + "/").split(" "));
  }

  Batch encrypt(String prices) throws IOException {
    Files.deleteIfExists(folder.resolve("inputs"));
    Files.writeString(folder.resolve("prices.csv"), "prices_1,prices_2\n" + prices);
    String id = run("encrypt @program @prices.csv @inputs --stored @rates.csv").out().strip();
    DataflowFiles.Inputs inputs = DataflowFiles.readInputs(folder.resolve("inputs"));
    return new Batch(id, paired(inputs.rows(), results(inputs.stored(), inputs.rows())));
  }

  List<byte[]> results(byte[] stored, List<byte[]> inputs) {
    return new DataflowServer(program, stored, TrustedModule.inProcess(key)).run(inputs);
  }

  static List<Row> paired(List<byte[]> inputs, List<byte[]> results) {
    return inputs.stream()
        .map(input -> new Row(input, results.get(inputs.indexOf(input))))
        .toList();
  }

  static List<Row> rowsOfTheFirstRelease() {
    return paired(
        DataflowFiles.readInputs(FIRST_RELEASE.resolve("used.inputs")).rows(),
        DataflowFiles.readResults(FIRST_RELEASE.resolve("used.results")));
  }

  Cli.Result open(String name, List<Row> rows, String... flags) throws IOException {
    Files.deleteIfExists(folder.resolve(name));
    Files.deleteIfExists(folder.resolve("results"));
    DataflowFiles.writeInputs(
        folder.resolve(name),
        new DataflowFiles.Inputs(null, rows.stream().map(Row::input).toList()));
    DataflowFiles.writeResults(folder.resolve("results"), rows.stream().map(Row::result).toList());
    return run(
        "open @program @%s @results --format csv %s"
            .formatted(name, String.join(" ", Arrays.asList(flags))));
  }

  static void assertRefused(Cli.Result result, String cause) {
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains(cause);
    assertThat(result.status()).isEqualTo(ExitStatus.FAILED_CHECK);
  }

  @Test
  void anEmptyCellIsNamedByItsRecord() throws IOException {
    Files.writeString(folder.resolve("gap.csv"), "prices_1,prices_2\n1,2\n,4\n");
    assertThat(run("encrypt @program @gap.csv @inputs --stored @rates.csv").err())
        .contains("record 2", "'prices'");
  }

  @Test
  void swappedDroppedRepeatedAndForeignRowsFailInAnyCopy() throws IOException {
    List<Row> earlier = encrypt("7,7\n8,8\n").rows();
    Batch batch = encrypt("1,2\n3,4\n");
    Row first = batch.rows().get(0);
    Row second = batch.rows().get(1);

    for (List<Row> edited :
        List.of(
            List.of(second, first),
            List.of(first),
            List.of(first, first),
            List.of(first, second, second),
            List.of(first, earlier.get(1)),
            List.of(first, rowsOfTheFirstRelease().get(1)),
            List.of(first.under(second), second.under(first)))) {
      assertRefused(open("copy", edited), "not as they were encrypted");
    }
    assertRefused(open("copy", List.of()), "does not show its rows");
    assertRefused(
        open("copy", List.of(new Row(first.input(), second.result()), second)), "on this input");
    Cli.Result whole = open("copy", batch.rows());
    assertThat(whole.out()).isEqualTo(TODAY);
    assertThat(whole.err()).contains(batch.id());
  }

  @Test
  void aWholeEarlierBatchDoesNotPassForTheLatest() throws IOException {
    Batch earlier = encrypt("7,7\n8,8\n");
    Batch batch = encrypt("1,2\n3,4\n");

    assertRefused(open("inputs", earlier.rows()), "another batch");
    assertRefused(open("copy", earlier.rows(), "--batch", batch.id()), "another batch");
    assertThat(open("inputs", batch.rows())).isEqualTo(new Cli.Result(0, TODAY, ""));
    assertThat(open("inputs", earlier.rows(), "--batch", earlier.id()).out()).contains("1,0,24.5");
  }

  @Test
  void rowsOfTheFirstReleaseOpenButCannotStandInForNewOnes() throws IOException {
    List<Row> old = rowsOfTheFirstRelease();
    assertThat(open("copy", old).out()).endsWith("1,0,50.0\n2,0,150.0\n");
    assertRefused(open("copy", List.of(old.get(0), old.get(0))), "not as they were encrypted");

    Batch batch = encrypt("1,2\n3,4\n");

    assertRefused(open("inputs", old), "another batch");
    assertRefused(open("copy", old, "--batch", batch.id()), "another batch");
    Cli.Result unasked = open("copy", old);
    assertRefused(unasked, "does not show its rows");
    String id = unasked.err().replaceAll("(?s).*--batch ([-0-9a-f]{36}).*", "$1");
    assertThat(open("copy", old, "--batch", id).out()).endsWith("1,0,50.0\n2,0,150.0\n");
    assertRefused(open("copy", List.of(old.get(1), old.get(0)), "--batch", id), "another batch");
  }

  @Test
  void inputsThatWereEncryptedOneByOneMakeNoBatch() throws IOException {
    DataflowClient owner = DataflowClient.of(key, program);
    byte[] stored = owner.store((Object) new double[] {2});
    List<byte[]> inputs =
        Stream.of(1, 2)
            .map(price -> owner.withStored(stored).encrypt((Object) new double[] {price}))
            .toList();

    assertRefused(
        open("copy", paired(inputs, results(stored, inputs))), "not as they were encrypted");
  }
}
