package io.authcsher.lake;

import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.api.LakeConsumer;
import io.authcsher.lake.internal.api.TestHomes;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.StripeKeys;
import io.authcsher.lake.internal.table.file.DataFile;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A home with one table, and its parties, with the keeper open to replacement. */
public final class TestLake {
  public static final String TABLE = "t";

  public final Path folder;
  public final Home home;
  public final Wiring wiring;
  private String table = TABLE;

  public TestLake(Path folder) {
    this(folder, Home.init(folder));
  }

  public TestLake(Path folder, Home home) {
    this(folder, home, Clock.SYSTEM);
  }

  private TestLake(Path folder, Home home, Clock clock) {
    this.folder = folder;
    this.home = home;
    this.wiring = new Wiring(Settings.of(folder), clock);
  }

  /** Returns the same home, in which every party reads that clock. */
  public TestLake on(Clock clock) {
    return new TestLake(folder, TestHomes.open(folder, clock), clock);
  }

  public static List<Object[]> records(int count, IntFunction<Object[]> record) {
    return IntStream.range(0, count).mapToObj(record).toList();
  }

  public static Object[] record(Object... values) {
    return values;
  }

  public static Map<String, String> options(String... pairs) {
    return Arrays.stream(pairs)
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  public static List<Field> ints(String... names) {
    return Arrays.stream(names).map(name -> new Field(name, ValueType.INT)).toList();
  }

  /** Returns the same home, in which {@link #append} and {@link #snapshot} use another table. */
  public TestLake withTable(String name) {
    TestLake other = new TestLake(folder, home, wiring.clock());
    other.table = name;
    return other;
  }

  public void append(List<Field> fields, List<Object[]> records, String... options) {
    home.producer().write(table, fields, WriteMode.APPEND, options(options), records);
  }

  public Snapshot snapshot() {
    return wiring.producerLog().read(wiring.locate(table));
  }

  public Path shareFile(int index) {
    Snapshot table = snapshot();
    return table
        .location()
        .path()
        .resolve(table.files().get(index).layout(table.tableId(), table.schema()).name());
  }

  public StripeKeys keys(int fileIndex, DigitId digit) {
    DataFile file = snapshot().files().get(fileIndex);
    TableKeys keys =
        wiring.producerKeys().generation(file.generation()).forTable(snapshot().tableId());
    return file.keys(keys, file.stripes().get(0), digit);
  }

  public Consumer consumer(Keeper keeper) {
    return new LakeConsumer(wiring, wiring.tableReader(keeper));
  }

  /** Reads under CKKS alone, which is the quickest, unless the options name a precision. */
  public List<Block> blocks(Keeper keeper, List<String> columns, String... options) {
    Map<String, String> all = new HashMap<>(options(options));
    all.putIfAbsent("precision", "approximate");
    return consumer(keeper).read(TABLE, columns, all).toList();
  }

  public List<Block> blocks(List<String> columns, String... options) {
    return blocks(wiring.localKeeper(), columns, options);
  }

  public static Stream<Encrypted> column(List<Block> blocks, String name) {
    return blocks.stream().map(block -> block.encrypted(name));
  }

  public Answer open(Encrypted value) {
    return home.application("default").open(value);
  }

  public List<Number> openAll(Stream<Encrypted> values) {
    return home.application("default").open(values.toList()).stream()
        .flatMap(answer -> answer.values().stream())
        .toList();
  }

  public Registry registry() {
    return wiring.registry(Role.CONSUMER);
  }

  public Upkeep upkeep() {
    return home.producer().upkeep(TABLE);
  }

  public List<Object> firstColumn(String... options) {
    return home.producer().read(TABLE, options(options)).map(values -> values[0]).toList();
  }

  public Number sum(String column, String... options) {
    return open(home.consumer().sum(column(blocks(List.of(column), options), column))).value();
  }

  public KeyInfo keyInfo() {
    return registry().applications().keys("default").get(0);
  }

  public PublicKey publicKey() {
    return registry().applications().publicKey("default", keyInfo().id());
  }

  public ApplicationKeys applicationKeys() {
    return new ApplicationKeys(folder.resolve("applications/default"));
  }

  public List<Format.Message<Seal>> seals(Encrypted value) {
    return EncryptedValue.valueOf(value).lineage().seals().stream()
        .map(
            id ->
                wiring
                    .seals(registry())
                    .read(
                        "default",
                        applicationKeys().wrapping(EncryptedValue.valueOf(value).lineage().key()),
                        id))
        .toList();
  }

  public static List<Path> filesUnder(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static boolean holds(Path file, byte[] needle) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1)
          .contains(new String(needle, StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void flipByte(Path file, int fromEnd) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - fromEnd] ^= 1;
    Files.write(file, bytes);
  }
}
