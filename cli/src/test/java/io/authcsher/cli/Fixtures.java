package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.LocalSession;
import io.authcsher.cli.companion.DataflowFiles;
import io.authcsher.dataflow.DataflowKey;
import io.authcsher.dataflow.DataflowServer;
import io.authcsher.dataflow.TrustedModule;
import io.authcsher.lake.internal.home.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.file.PathUtils;
import org.apache.spark.sql.SparkSession;

/** A working copy of the folders under compatibility, in which commands run. */
record Fixtures(Path folder) {
  /** Lays each of the named folders over the ones before it. */
  static Fixtures copy(Path folder, String... layers) throws IOException {
    for (String layer : layers) {
      PathUtils.copyDirectory(
          Path.of("../compatibility", layer), folder, StandardCopyOption.REPLACE_EXISTING);
    }
    return new Fixtures(folder);
  }

  /** Splits the line at its spaces. An @ stands for the folder. */
  Cli.Result attempt(String line) {
    return new Cli(folder).run(line.replace("@", folder + "/").split(" "));
  }

  String run(String line) {
    Cli.Result result = attempt(line);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  /** Runs the stored program on NAME.inputs, and writes NAME.results. */
  void runDataflow(String name) throws IOException {
    DataflowFiles.Inputs inputs = DataflowFiles.readInputs(folder.resolve(name + ".inputs"));
    TrustedModule module =
        TrustedModule.inProcess(DataflowKey.load(folder.resolve("home/dataflow/default.key")));
    DataflowServer server =
        new DataflowServer(
            Files.readAllBytes(folder.resolve("basket.program")), inputs.stored(), module);
    DataflowFiles.writeResults(folder.resolve(name + ".results"), server.run(inputs.rows()));
  }

  SparkSession startSpark() {
    return LocalSession.start(Settings.of(folder.resolve("home")), "2");
  }
}
