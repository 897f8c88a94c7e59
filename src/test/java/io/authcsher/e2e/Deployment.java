package io.authcsher.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.Home;
import io.authcsher.lake.Rule;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Setup;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.wire.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * S3, a key authority whose state is in it, and a keeper, as processes. Every party has a home of
 * its own.
 */
final class Deployment implements AutoCloseable {
  static final List<Field> FIELDS =
      List.of(new Field("a", ValueType.INT), new Field("id", ValueType.INT));

  record Result(int status, String out, String err) {}

  final Path folder;
  final S3 s3;
  final Server authority;
  final Server keeper;
  private final Deque<AutoCloseable> running = new ArrayDeque<>();

  Deployment(Path folder, String... keeperFlags) throws Exception {
    this.folder = folder;
    this.s3 = own(S3.start(folder));
    Files.writeString(folder.resolve("passphrase"), "correct horse battery\n");
    Setup.createAuthority(
        settings(
            "authority",
            Map.of(
                "state",
                s3.path("state"),
                "passphrase.file",
                folder.resolve("passphrase").toString())));
    this.authority = serve(Service.AUTHORITY, "authority", Checkout.SHORT_LIVED);
    enrol(Role.KEEPER, "keeper", Map.of());
    this.keeper = serve(Service.KEEPER, "keeper", keeperFlags);
    enrol(Role.PRODUCER, "producer", Map.of());
    enrol(Role.CONSUMER, "consumer", Map.of("keeper", keeper.url()));
    enrol(Role.APPLICATION, "application", Map.of());
    home("application").addKey("application", 1);
    home("producer")
        .producer()
        .grantsOnAllTables()
        .withRule(Rule.RECORDS)
        .allowReading("application");
  }

  <T extends AutoCloseable> T own(T part) {
    running.push(part);
    return part;
  }

  Server serve(Service service, String home, String... javaFlags)
      throws IOException, InterruptedException {
    Stream<Object> arguments =
        Stream.of(
            "-jar",
            Checkout.SERVICE_JAR,
            service.command(),
            "--server.port=0",
            "--authcsher.home=" + folder.resolve(home));
    return own(
        Server.start(
            Checkout.java(Stream.concat(Stream.of(javaFlags), arguments).toArray()),
            Files.createTempFile(folder, home, ".log")));
  }

  void enrol(Role role, String name, Map<String, String> more) {
    Map<String, String> given = new HashMap<>(more);
    given.put("authority", authority.url());
    Caller party = new Caller(role, name);
    wiring("authority")
        .config()
        .state()
        .enrol(party, Setup.createParty(settings(name, given), party), List.of(), null);
  }

  Home home(String name) {
    return Home.open(folder.resolve(name));
  }

  Wiring wiring(String name) {
    return new Wiring(Settings.of(folder.resolve(name)));
  }

  /** Writes records whose protected column and clear id both count from 0. */
  void write(String table, int records, String... options) {
    Map<String, String> all =
        new HashMap<>(Map.of("clear", "id", "bounds.a", "0..9999999", "nullable.a", "false"));
    Stream.of(options).map(pair -> pair.split("=")).forEach(pair -> all.put(pair[0], pair[1]));
    home("producer")
        .producer()
        .write(
            table,
            FIELDS,
            WriteMode.APPEND,
            all,
            IntStream.range(0, records).mapToObj(i -> new Object[] {i, i}).toList());
  }

  long sum(String table) {
    return sum(home("consumer"), table);
  }

  long sum(Home reader, String table) {
    Consumer consumer = reader.consumer();
    Encrypted total =
        consumer.sum(
            consumer
                .read(table, List.of("a"), Map.of("precision", "exact", "view", "sums"))
                .map(block -> block.encrypted("a")));
    return home("application").application("application").open(total).value().longValue();
  }

  ProcessBuilder command(String home, Object... arguments) {
    return Checkout.cli(
        Stream.concat(Stream.of(arguments), Stream.of("--home", folder.resolve(home))).toArray());
  }

  Result run(String home, Object... arguments) throws IOException, InterruptedException {
    return run(command(home, arguments));
  }

  Result run(ProcessBuilder command) throws IOException, InterruptedException {
    Path err = Files.createTempFile(folder, "command", ".log");
    Process process = command.redirectError(err.toFile()).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, Files.readString(err));
  }

  String succeed(String home, Object... arguments) throws IOException, InterruptedException {
    Result result = run(home, arguments);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  @Override
  public void close() throws Exception {
    while (!running.isEmpty()) {
      running.pop().close();
    }
  }

  private Settings settings(String home, Map<String, String> more) {
    Map<String, String> all =
        new HashMap<>(
            Map.of("s3.endpoint", s3.url(), "lake", s3.path("lake"), "seals", s3.path("seals")));
    all.putAll(more);
    return new Settings(folder.resolve(home).toString(), all);
  }
}
