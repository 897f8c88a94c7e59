package io.authcsher.pool;

import static io.authcsher.lake.internal.common.codec.Codecs.BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.Bfv;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.pool.internal.api.RequesterPublicKey;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.record.PublicKeys;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PoolTest {
  static final PoolKey OURS = PoolKey.generate();
  static final PoolKey THEIRS = PoolKey.generate();
  static final PoolLayout NUMBERS =
      PoolLayout.numbers(
          List.of(
              PoolLayout.Column.of("age", 0, 120),
              new PoolLayout.Column("change", new BigDecimal("-1.5"), BigDecimal.ONE)));

  @TempDir Path folder;

  Pool pool(PoolLayout layout) {
    return Pool.at("pool", folder, Map.of()).create(layout);
  }

  static PoolAnswer answer(Pool pool, PoolQuery query, Scenario scenario) {
    return OURS.open(pool.search(pool.ask(OURS, query.withScenario(scenario))));
  }

  static byte[] template(int bits) {
    byte[] template = new byte[bits / 8];
    new Random(bits).nextBytes(template);
    return template;
  }

  static byte[] atDistance(byte[] template, int distance) {
    byte[] other = template.clone();
    IntStream.range(0, distance).forEach(bit -> other[bit / 8] ^= (byte) (1 << (bit % 8)));
    return other;
  }

  @ParameterizedTest
  @EnumSource
  void templatesGiveThePlainAnswer(Scenario scenario) {
    Pool pool = pool(PoolLayout.templates(1024).withRecordKeys());
    byte[] probe = template(1024);
    List<UUID> ids =
        pool.contributeTemplates(
            OURS.publicKey(pool),
            List.of(atDistance(probe, 1024), atDistance(probe, 341), atDistance(probe, 342)));
    if (scenario != Scenario.DETECT) {
      pool.contributeTemplates(THEIRS.publicKey(pool), List.of(probe, probe));
    }
    boolean compact = scenario == Scenario.COMPACT;

    assertThat(answer(pool, PoolQuery.distance(probe), scenario))
        .isEqualTo(
            new PoolAnswer.Distance(
                OptionalInt.of(341),
                compact ? Map.of() : Map.of(ids.get(0), 1024, ids.get(1), 341, ids.get(2), 342)));
    assertThat(answer(pool, PoolQuery.match(probe, 341), scenario))
        .isEqualTo(new PoolAnswer.Match(true, compact ? List.of() : List.of(ids.get(1))));
    assertThat(answer(pool, PoolQuery.match(probe, 340), scenario))
        .isEqualTo(new PoolAnswer.Match(false, List.of()));
  }

  @ParameterizedTest
  @CsvSource({"8, 8, 0", "8, 0, 7", "8, 8, 7", "1976, 1976, 0", "1976, 0, 1975", "1024, 0, 1023"})
  @Tag("heavy")
  void compactAnswersHoldAtTheEndsOfTheirRanges(int bits, int distance, int threshold) {
    Pool pool = pool(PoolLayout.templates(bits));
    pool.contributeTemplates(OURS.publicKey(pool), List.of(atDistance(template(bits), distance)));

    assertThat(answer(pool, PoolQuery.match(template(bits), threshold), Scenario.COMPACT))
        .isEqualTo(new PoolAnswer.Match(distance <= threshold, List.of()));
    assertThat(answer(pool, PoolQuery.distance(template(bits)), Scenario.COMPACT))
        .isEqualTo(new PoolAnswer.Distance(OptionalInt.of(distance), Map.of()));
  }

  @ParameterizedTest
  @EnumSource
  void numbersGiveThePlainAnswer(Scenario scenario) {
    Pool pool = pool(NUMBERS);
    pool.contributeNumbers(
        OURS.publicKey(pool),
        List.of(
            List.of(120, 1),
            List.of(0, -1.5),
            List.of(119, -0.3),
            List.of(95L, new BigDecimal("0.100")),
            List.of(120, -1)));
    if (scenario != Scenario.DETECT) {
      pool.contributeNumbers(THEIRS.publicKey(pool), List.of(List.of(77, 1), List.of(3, 0)));
    }

    assertThat(answer(pool, PoolQuery.sum(), scenario))
        .isEqualTo(
            new PoolAnswer.Sum(
                5, Map.of("age", BigDecimal.valueOf(454), "change", new BigDecimal("-1.7"))));
  }

  @ParameterizedTest
  @CsvSource({
    "KEY_PER_RECORD, 2",
    "KEY_PER_REQUEST, 2",
    "COMPACT, 2",
    "DETECT, 0",
    "KEY_PER_REQUEST, 0",
    "COMPACT, 0"
  })
  void withNoOwnRecordTheAnswerIsTheDefault(Scenario scenario, int foreign) {
    Pool templates = pool(PoolLayout.templates(16).withRecordKeys());
    Pool numbers = Pool.at("numbers", folder, Map.of()).create(NUMBERS);
    templates.contributeTemplates(
        THEIRS.publicKey(templates), Collections.nCopies(foreign, template(16)));
    numbers.contributeNumbers(
        THEIRS.publicKey(numbers), Collections.nCopies(foreign, List.of(5, 1)));

    assertThat(answer(templates, PoolQuery.match(template(16), 15), scenario))
        .isEqualTo(new PoolAnswer.Match(false, List.of()));
    assertThat(answer(templates, PoolQuery.distance(template(16)), scenario))
        .isEqualTo(new PoolAnswer.Distance(OptionalInt.empty(), Map.of()));
    assertThat(answer(numbers, PoolQuery.sum(), scenario))
        .isEqualTo(
            new PoolAnswer.Sum(0, Map.of("age", BigDecimal.ZERO, "change", new BigDecimal("0.0"))));
  }

  @Test
  void oneForeignRecordIsDetectedUntilItIsWithdrawn() {
    Pool pool = pool(NUMBERS);
    pool.contributeNumbers(OURS.publicKey(pool), Collections.nCopies(50, List.of(2, 0)));
    UUID foreign = pool.contributeNumbers(THEIRS.publicKey(pool), List.of(List.of(0, 0))).get(0);

    assertThatThrownBy(() -> answer(pool, PoolQuery.sum(), Scenario.DETECT))
        .isInstanceOf(ForeignRecordsException.class);
    assertThat(pool.withdraw(foreign)).isTrue();
    assertThat(pool.withdraw(foreign)).isFalse();
    assertThat(((PoolAnswer.Sum) answer(pool, PoolQuery.sum(), Scenario.DETECT)).count())
        .isEqualTo(50);
  }

  @Test
  void uploadsAndRequestsForOneKeyShareNothing() throws IOException {
    Pool pool = pool(PoolLayout.templates(1024).withRecordKeys());
    PoolPublicKey key = OURS.publicKey(pool);
    List<byte[]> seen = new ArrayList<>(List.of(key.toBytes()));
    for (UUID id : pool.contributeTemplates(key, Collections.nCopies(3, template(1024)))) {
      seen.add(Files.readAllBytes(fileOf(id)));
    }
    for (int i = 0; i < 2; i++) {
      Request request =
          Request.fromBytes(
              pool.ask(
                  OURS, PoolQuery.distance(template(1024)).withScenario(Scenario.KEY_PER_REQUEST)));
      seen.addAll(
          List.of(request.note(), request.publicKey(), request.query(), request.productKey()));
    }

    Set<Long> windows = new HashSet<>();
    for (byte[] bytes : seen) {
      // Every record starts with the same 21 bytes of framing, and its ciphertext's length follows.
      for (int at = 21; at + Long.BYTES <= bytes.length; at++) {
        boolean framing = at > 60 && at < 72;
        assertThat(windows.add(ByteBuffer.wrap(bytes).getLong(at)) || framing)
            .as("byte %s", at)
            .isTrue();
      }
    }
  }

  @Test
  void damagedAndMisplacedRecordsAreNamed() throws IOException {
    Pool pool = pool(NUMBERS);
    UUID id = pool.contributeNumbers(OURS.publicKey(pool), List.of(List.of(1, 1))).get(0);
    byte[] request = pool.ask(OURS, PoolQuery.sum().withScenario(Scenario.DETECT));
    byte[] whole = Files.readAllBytes(fileOf(id));
    byte[] flipped = whole.clone();
    flipped[9000] ^= 1;
    Codec<byte[]> header = BYTES.inField("binding");
    Format.Message<byte[]> parts = Format.POOL_RECORD.decodeWithChecksum(whole, header);
    Function<byte[], byte[]> holding =
        ciphertext ->
            Format.POOL_RECORD.encodeWithChecksum(header, parts.header(), List.of(ciphertext));

    for (Map.Entry<byte[], String> damage :
        List.of(
            Map.entry(flipped, "damaged"),
            Map.entry(Arrays.copyOf(whole, 100), "damaged"),
            Map.entry(new byte[0], "damaged"),
            Map.entry(holding.apply(new byte[51_200]), "damaged"),
            Map.entry(
                holding.apply(Bfv.plain(new int[] {1}, 22).toBytes()),
                "would count under every key"))) {
      Files.write(fileOf(id), damage.getKey());
      assertThatThrownBy(() -> pool.search(request))
          .isInstanceOf(IntegrityException.class)
          .hasMessageContainingAll(id.toString(), damage.getValue(), "pool withdraw");
    }
    Files.write(fileOf(id), whole);
    Files.writeString(fileOf(id).resolveSibling(".DS_Store"), "no record");
    assertThat(((PoolAnswer.Sum) OURS.open(pool.search(request))).count()).isOne();
    Files.write(fileOf(UUID.randomUUID()), whole);
    assertThatThrownBy(() -> pool.search(request))
        .hasMessageContaining("another pool, or was renamed");
  }

  @Test
  void messagesGoOnlyWhereTheyBelong() {
    Pool pool = pool(NUMBERS);
    byte[] request = pool.ask(OURS, PoolQuery.sum().withScenario(Scenario.DETECT));
    byte[] response = pool.search(request);
    PublicKeys clear =
        new PublicKeys(
            null,
            Bfv.plain(new int[0], 1),
            RequesterPublicKey.keysOf(OURS.publicKey(pool)).product());

    assertThatThrownBy(() -> Pool.at("twin", folder, Map.of()).create(NUMBERS).search(request))
        .hasMessageContaining("made for another pool");
    assertThatThrownBy(() -> THEIRS.open(response)).hasMessageContaining("of another key");
    assertThatThrownBy(() -> OURS.open(request)).hasMessageContaining("valid pool response");
    assertThatThrownBy(() -> pool.search(response)).hasMessageContaining("valid pool request");
    assertThatThrownBy(() -> PoolPublicKey.fromBytes(clear.toBytes()))
        .hasMessageContaining("valid public pool key");
    assertThatThrownBy(() -> pool(NUMBERS)).hasMessageContaining("already");
    assertThatThrownBy(() -> Pool.at("none", folder, Map.of()).layout())
        .hasMessageContaining("no pool");
  }

  @Test
  void wrongParametersAreRefusedAndNothingIsStored() {
    Pool numbers = pool(NUMBERS);
    Pool templates = Pool.at("templates", folder, Map.of()).create(PoolLayout.templates(16));

    for (List<? extends Number> record :
        List.<List<? extends Number>>of(
            List.of(121, 0),
            List.of(-1, 0),
            List.of(1, 0.25),
            List.of(1, Double.NaN),
            Arrays.asList(1, null),
            List.of(1))) {
      assertThatThrownBy(
              () ->
                  numbers.contributeNumbers(
                      OURS.publicKey(numbers), List.of(List.of(1, 1), record)))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageStartingWith("Record 2 was refused");
    }
    assertThat(folder.resolve("lake/pool/records")).doesNotExist();
    assertThatThrownBy(
            () -> templates.contributeTemplates(OURS.publicKey(templates), List.of(template(24))))
        .hasMessageContaining("has 24 bits, and this pool's have 16");
    assertThatThrownBy(() -> templates.ask(OURS, PoolQuery.sum()))
        .hasMessageContaining("holds templates");
    assertThatThrownBy(() -> numbers.ask(OURS, PoolQuery.distance(template(16))))
        .hasMessageContaining("holds numbers");
    assertThatThrownBy(
            () -> answer(templates, PoolQuery.distance(template(16)), Scenario.KEY_PER_RECORD))
        .hasMessageContaining("carry no keys");
    assertThatThrownBy(() -> PoolQuery.match(template(16), 16)).hasMessageContaining("threshold");
    assertThatThrownBy(() -> PoolQuery.sum().withFalseAcceptanceBits(65))
        .hasMessageContaining("1 to 64");
    assertThatThrownBy(() -> PoolLayout.templates(1984)).hasMessageContaining("up to 1976");
    assertThatThrownBy(
            () ->
                PoolLayout.numbers(
                    IntStream.range(0, 50)
                        .mapToObj(i -> PoolLayout.Column.of("c" + i, 0, 1L << 40))
                        .toList()))
        .hasMessageContaining("Narrow the ranges");
  }

  Path fileOf(UUID record) {
    return folder.resolve("lake/pool/records/" + record + ".record");
  }
}
