package io.authcsher.e2e;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** The built project, and the processes that tests start from it. */
final class Checkout {
  static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
  static final Path SERVICE_JAR = ROOT.resolve("service/target/authcsher-service.jar");

  static final Path CLI_JAR = ROOT.resolve("cli/target/authcsher-cli.jar");
  static final Path S3_CLASS_PATH = ROOT.resolve("examples/s3-server/target/classpath.txt");

  // The optimising compiler would double the CPU time of a process that does little.
  static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

  // The processes that a test starts compile as little as the test itself does.
  private static final List<String> COMPILER_FLAGS =
      ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
          .filter(flag -> flag.matches("-XX:.?(UnlockDiagnostic|DisplayVMOutput|CompilerDir).*"))
          .toList();

  private Checkout() {}

  /** Returns the class path of the connector's one jar, or of everything else. */
  static String classPath(boolean connector) {
    return Arrays.stream(System.getProperty("java.class.path").split(":"))
        .filter(entry -> entry.endsWith("-all.jar") == connector)
        .collect(Collectors.joining(":"));
  }

  /** Executors get the connector as users give it to them. */
  static SparkSession.Builder clusterSession(String master, Path folder) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    return SparkSession.builder()
        .master(master)
        .config("spark.jars", classPath(true))
        .config("spark.executor.extraClassPath", classPath(false))
        .config(
            "spark.executor.extraJavaOptions",
            COMPILER_FLAGS.stream().map(flag -> '"' + flag + '"').collect(Collectors.joining(" ")))
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString());
  }

  static ProcessBuilder java(Object... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(COMPILER_FLAGS);
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return new ProcessBuilder(command);
  }

  static ProcessBuilder cli(Object... arguments) {
    return java(
        Stream.concat(
                Stream.of(
                    SHORT_LIVED,
                    "-Dauthcsher.service.jar=" + SERVICE_JAR,
                    "-Dauthcsher.s3.classpath=" + S3_CLASS_PATH,
                    "-jar",
                    CLI_JAR),
                Stream.of(arguments))
            .toArray());
  }
}
