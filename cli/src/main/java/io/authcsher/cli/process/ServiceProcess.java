package io.authcsher.cli.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Runs a service in a JVM of its own, since Spring Boot and Spark cannot share one. It ends with
 * this one.
 */
public final class ServiceProcess implements AutoCloseable {
  private static final String DRIVER_CLASS_PATH = "authcsher.driver.classpath";
  private static final Pattern COLLECTOR = Pattern.compile("-XX:\\+Use\\w+GC\\b");

  private final Process process;
  private final String url;

  private ServiceProcess(Process process, String url) {
    this.process = process;
    this.url = url;
  }

  /** Starts the service, and returns once it is listening. */
  public static ServiceProcess start(Service service, Path home, Map<String, String> settings) {
    return start(
        service, command(service, home, settings).redirectError(ProcessBuilder.Redirect.INHERIT));
  }

  public static ProcessBuilder command(Service service, Path home, Map<String, String> settings) {
    String jar = System.getProperty("authcsher.service.jar", "");
    if (!Files.isRegularFile(Path.of(jar))) {
      throw new AuthCsherException(
          "The service's jar was not found. Use the launcher, or pass -Dauthcsher.service.jar=FILE"
              + " to java.");
    }
    List<String> command = new ArrayList<>(List.of(Children.tool("java")));
    // Java refuses a second collector, so one that the user chose stands.
    if (!COLLECTOR
        .matcher(System.getenv("JAVA_TOOL_OPTIONS") + " " + System.getenv("JDK_JAVA_OPTIONS"))
        .find()) {
      // The heap then grows with what requests hold, and not with their garbage.
      command.addAll(List.of("-XX:+UseSerialGC", "-Xms96m", "-Xmn48m"));
    }
    command.addAll(
        List.of("-jar", jar, service.command(), "--authcsher.home=" + home.toAbsolutePath()));
    if (service == Service.CONSUMER && !settings.containsKey(DRIVER_CLASS_PATH)) {
      command.add("--" + DRIVER_CLASS_PATH + "=" + System.getProperty("java.class.path"));
    }
    settings.forEach((name, value) -> command.add("--" + name + "=" + value));
    return new ProcessBuilder(command);
  }

  public static ServiceProcess start(Service service, ProcessBuilder command) {
    Process process = Children.start(command);
    String line =
        process
            .inputReader(UTF_8)
            .lines()
            .filter(text -> text.startsWith("The " + service + " is listening on "))
            .findFirst()
            .orElseThrow(
                () ->
                    new AuthCsherException(
                        "The %s did not start, for the reason above.".formatted(service)));
    return new ServiceProcess(process, line.substring(line.lastIndexOf(' ') + 1));
  }

  public ProcessHandle handle() {
    return process.toHandle();
  }

  public String url() {
    return url;
  }

  public int waitFor() throws InterruptedException {
    return process.waitFor();
  }

  @Override
  public void close() {
    Children.stop(process);
  }
}
