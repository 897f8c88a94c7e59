package io.authcsher.demos;

import io.authcsher.cli.process.Children;
import io.authcsher.cli.process.ServiceProcess;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Manages a temporary folder with a certificate, homes, and the processes that run from them, all
 * on loopback.
 */
public final class Sandbox implements AutoCloseable {
  private static final Pattern S3_ADDRESS =
      Pattern.compile("Started .*Connector.*(127\\.0\\.0\\.1:\\d+)");

  private static final String SHORT_LIVED = "-XX:TieredStopAtLevel=1";

  public record Outcome(String out, String err) {}

  private final Path folder = Files.createTempDirectory("authcsher-example");
  private final String password = UUID.randomUUID().toString();
  private final Deque<Runnable> stops = new ArrayDeque<>();
  private String s3 = "";

  public Sandbox() throws IOException {
    List<String> store =
        List.of(
            "-keystore",
            file("tls.p12").toString(),
            "-storepass:env",
            "AWS_SECRET_ACCESS_KEY",
            "-alias",
            "tls");
    for (List<String> step :
        List.of(
            List.of(
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=authcsher example",
                "-ext",
                "san=ip:127.0.0.1",
                "-validity",
                "1"),
            List.of("-exportcert", "-rfc", "-file", file("tls.pem").toString()))) {
      finish(
          0,
          new ProcessBuilder(
              Stream.of(List.of(Children.tool("keytool")), step, store)
                  .flatMap(List::stream)
                  .toList()));
    }
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public Path newPassphrase() throws IOException {
    return Files.writeString(file("passphrase"), UUID.randomUUID().toString());
  }

  /** Starts an S3 server with those buckets, and returns its URL. */
  public String startS3(String... buckets) throws IOException, InterruptedException {
    Path classPath = Path.of(System.getProperty("authcsher.s3.classpath", ""));
    if (!Files.isRegularFile(classPath)) {
      throw new AuthCsherException(
          "The example's S3 server was not found. Use the launcher in a checkout.");
    }
    for (String bucket : buckets) {
      Files.createDirectories(file("s3").resolve(bucket));
    }
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "s3proxy.secure-endpoint",
            "https://127.0.0.1:0",
            "s3proxy.keystore-path",
            file("tls.p12").toString(),
            "s3proxy.keystore-password",
            password,
            "s3proxy.authorization",
            "aws-v4",
            "s3proxy.identity",
            "example",
            "s3proxy.credential",
            password,
            "jclouds.provider",
            "filesystem-nio2",
            "jclouds.identity",
            "unused",
            "jclouds.credential",
            "unused",
            "jclouds.filesystem.basedir",
            file("s3").toString()));
    try (OutputStream out = Files.newOutputStream(file("s3.properties"))) {
      settings.store(out, null);
    }
    Process server =
        Children.start(
            new ProcessBuilder(
                    Children.tool("java"),
                    "-DLOG_LEVEL=info",
                    "-cp",
                    Files.readString(classPath),
                    "org.gaul.s3proxy.Main",
                    "--properties",
                    file("s3.properties").toString())
                .redirectErrorStream(true)
                .redirectOutput(file("s3.log").toFile()));
    stops.push(() -> Children.stop(server));
    for (; server.isAlive(); Thread.sleep(100)) {
      Matcher address = S3_ADDRESS.matcher(Files.readString(file("s3.log")));
      if (address.find()) {
        s3 = "https://" + address.group(1);
        return s3;
      }
    }
    throw new AuthCsherException(
        "The S3 server did not start:\n" + Files.readString(file("s3.log")));
  }

  /** Lets the AWS SDK in this process use the S3 server. */
  public void shareCredentials() {
    System.setProperty("aws.accessKeyId", "example");
    System.setProperty("aws.secretAccessKey", password);
  }

  public ServiceProcess serve(Service service, String home, boolean tls) {
    return start(service, commandOf(service, home, tls));
  }

  /** Serves over TLS for so few requests that the optimising compiler would not pay for itself. */
  public ServiceProcess serveBriefly(Service service, String home) {
    ProcessBuilder command = commandOf(service, home, true);
    command.command().add(1, SHORT_LIVED);
    if (service == Service.CONSUMER) {
      command.command().add("--authcsher.spark.driver.extraJavaOptions=" + SHORT_LIVED);
    }
    return start(service, command);
  }

  private ProcessBuilder commandOf(Service service, String home, boolean tls) {
    ProcessBuilder command =
        ServiceProcess.command(
            service,
            file(home),
            Map.of(
                "server.port", "0",
                "server.ssl.enabled", Boolean.toString(tls),
                "server.ssl.key-store", file("tls.p12").toString(),
                "authcsher.access.log", file(home + ".access").toString()));
    command.environment().put("SERVER_SSL_KEYSTOREPASSWORD", password);
    return command;
  }

  private ServiceProcess start(Service service, ProcessBuilder command) {
    ServiceProcess process =
        ServiceProcess.start(
            service, withCredentials(command).redirectError(ProcessBuilder.Redirect.INHERIT));
    stops.push(process::close);
    return process;
  }

  /** Makes a party's home under its name, and enrols it in the home 'authority'. */
  public void enrol(String authority, String role, String name, String... settings) {
    Stream<String> set =
        Stream.concat(Stream.of("authority=" + authority), Stream.of(settings))
            .flatMap(setting -> Stream.of("--set", setting));
    String words =
        run(
            name,
            Stream.concat(Stream.of("init", "--role", role, "--name", name), set)
                .toArray(String[]::new));
    run("authority", ("keys enrol " + words.strip()).split(" "));
  }

  /** Runs a command of this CLI in a process of its own, and returns its output. */
  public String run(String home, String... arguments) {
    return expect(0, home, arguments).out();
  }

  public Outcome expect(int status, String home, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Children.tool("java"), SHORT_LIVED, "-jar", System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    command.addAll(List.of("--home", file(home).toString()));
    if (arguments[0].equals("init")) {
      command.addAll(List.of("--set", "s3.endpoint=" + s3, "--set", "trust=" + file("tls.pem")));
    }
    return finish(status, new ProcessBuilder(command));
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
    try {
      PathUtils.deleteDirectory(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Outcome finish(int status, ProcessBuilder command) {
    Process process =
        Children.start(
                withCredentials(command)
                    .redirectOutput(file("out").toFile())
                    .redirectError(file("err").toFile()))
            .onExit()
            .join();
    try {
      Outcome outcome = new Outcome(Files.readString(file("out")), Files.readString(file("err")));
      if (process.exitValue() != status) {
        throw new AuthCsherException(
            "A step of the example ended with code %s: %s%s"
                .formatted(process.exitValue(), outcome.out(), outcome.err()));
      }
      return outcome;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Gives the process the example's credentials, and none of the user's own AWS settings. */
  private ProcessBuilder withCredentials(ProcessBuilder command) {
    command
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("AWS_") || name.startsWith("AUTHCSHER_"));
    command
        .environment()
        .putAll(
            Map.of(
                "AWS_ACCESS_KEY_ID",
                "example",
                "AWS_SECRET_ACCESS_KEY",
                password,
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "SPARK_LOCAL_IP",
                "127.0.0.1"));
    return command;
  }
}
