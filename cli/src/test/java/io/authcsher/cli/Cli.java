package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs commands in this process, against one home. */
public record Cli(Path folder) {
  public record Result(int status, String out, String err) {}

  public static Cli withHome(Path folder) {
    Cli cli = new Cli(folder);
    assertThat(cli.run("init").err()).contains("losing the keys loses the data");
    return cli;
  }

  public Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] all =
        Stream.concat(Stream.of(arguments), Stream.of("--home", folder.resolve("home").toString()))
            .toArray(String[]::new);
    return new Result(
        Main.run(new PrintWriter(out), new PrintWriter(err, true), all),
        out.toString(),
        err.toString());
  }

  public Result put(String csv, String table, String... flags) throws IOException {
    Path file = Files.writeString(Files.createTempFile(folder, "input", ".csv"), csv);
    return run(
        Stream.concat(Stream.of("put", file.toString(), table), Stream.of(flags))
            .toArray(String[]::new));
  }
}
