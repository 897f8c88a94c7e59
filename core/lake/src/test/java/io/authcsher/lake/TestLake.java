package io.authcsher.lake;

import io.authcsher.he.PublicKey;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.codec.Format;
import io.authcsher.lake.internal.format.DataFile;
import io.authcsher.lake.internal.format.DigitId;
import io.authcsher.lake.internal.format.Snapshot;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.keys.ApplicationKeys;
import io.authcsher.lake.internal.keys.TableKeys;
import io.authcsher.lake.internal.seal.Seal;
import io.authcsher.lake.internal.shares.StripeKeys;
import io.authcsher.lake.internal.wire.Keeper;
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
final class TestLake {
  static final String TABLE = "t";

  final Path folder;
  final Home home;
  final Wiring wiring;
  private String table = TABLE;

  TestLake(Path folder) {
    this(folder, Home.init(folder));
  }

  TestLake(Path folder, Home home) {
    this.folder = folder;
    this.home = home;
    this.wiring = new Wiring(Settings.of(folder));
  }

  static List<Object[]> records(int count, IntFunction<Object[]> record) {
    return IntStream.range(0, count).mapToObj(record).toList();
  }

  static Object[] record(Object... values) {
    return values;
  }

  static Map<String, String> options(String... pairs) {
    return Arrays.stream(pairs)
        .map(pair -> pair.split("=", 2))
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
  }

  static List<Field> ints(String... names) {
    return Arrays.stream(names).map(name -> new Field(name, ValueType.INT)).toList();
  }

  /** Returns the same home, in which {@link #append} and {@link #snapshot} use another table. */
  TestLake withTable(String name) {
    TestLake other = new TestLake(folder, home);
    other.table = name;
    return other;
  }

  void append(List<Field> fields, List<Object[]> records, String... options) {
    home.producer().write(table, fields, WriteMode.APPEND, options(options), records);
  }

  Snapshot snapshot() {
    return wiring.producerLog().read(wiring.locate(table));
  }

  Path shareFile(int index) {
    Snapshot table = snapshot();
    return table
        .location()
        .path()
        .resolve(table.files().get(index).layout(table.tableId(), table.schema()).name());
  }

  StripeKeys keys(int fileIndex, DigitId digit) {
    DataFile file = snapshot().files().get(fileIndex);
    TableKeys keys =
        wiring.producerKeys().generation(file.generation()).forTable(snapshot().tableId());
    return file.keys(keys, file.stripes().get(0), digit);
  }

  Consumer consumer(Keeper keeper) {
    return new Consumer(wiring, wiring.tableReader(keeper));
  }

  /** Reads under CKKS alone, which is the quickest, unless the options name a precision. */
  List<Block> blocks(Keeper keeper, List<String> columns, String... options) {
    Map<String, String> all = new HashMap<>(options(options));
    all.putIfAbsent("precision", "approximate");
    return consumer(keeper).read(TABLE, columns, all).toList();
  }

  List<Block> blocks(List<String> columns, String... options) {
    return blocks(wiring.localKeeper(), columns, options);
  }

  static Stream<Encrypted> column(List<Block> blocks, String name) {
    return blocks.stream().map(block -> block.encrypted(name));
  }

  Answer open(Encrypted value) {
    return home.application("default").open(value);
  }

  List<Number> openAll(Stream<Encrypted> values) {
    return home.application("default").open(values.toList()).stream()
        .flatMap(answer -> answer.values().stream())
        .toList();
  }

  Registry registry() {
    return wiring.registry(Role.CONSUMER);
  }

  Upkeep upkeep() {
    return home.producer().upkeep(TABLE);
  }

  List<Object> firstColumn(String... options) {
    return home.producer().read(TABLE, options(options)).map(values -> values[0]).toList();
  }

  Number sum(String column, String... options) {
    return open(home.consumer().sum(column(blocks(List.of(column), options), column))).value();
  }

  KeyInfo keyInfo() {
    return registry().applications().keys("default").get(0);
  }

  PublicKey publicKey() {
    return registry().applications().publicKey("default", keyInfo().id());
  }

  ApplicationKeys applicationKeys() {
    return new ApplicationKeys(folder.resolve("applications/default"));
  }

  List<Format.Message<Seal>> seals(Encrypted value) {
    return value.value().lineage().seals().stream()
        .map(
            id ->
                wiring
                    .seals(registry())
                    .read("default", applicationKeys().wrapping(value.value().lineage().key()), id))
        .toList();
  }

  static List<Path> filesUnder(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean holds(Path file, byte[] needle) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1)
          .contains(new String(needle, StandardCharsets.ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void flipByte(Path file, int fromEnd) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - fromEnd] ^= 1;
    Files.write(file, bytes);
  }
}
