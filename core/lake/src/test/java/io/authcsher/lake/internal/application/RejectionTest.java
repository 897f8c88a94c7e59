package io.authcsher.lake.internal.application;

import static io.authcsher.lake.TestLake.TABLE;
import static io.authcsher.lake.TestLake.column;
import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Producer;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.authority.Authority;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Claim;
import io.authcsher.lake.internal.authority.Grant;
import io.authcsher.lake.internal.authority.KeyInfo;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Retirements;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.authority.Tags;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.store.Clock;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.consumer.TagTrial;
import io.authcsher.lake.internal.home.Rotation;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.seal.Seal;
import io.authcsher.lake.internal.protocol.wire.Keeper;
import io.authcsher.lake.internal.table.file.ShareFile;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks whom a rejection reaches, whom it blames, and who may report one. */
class RejectionTest {
  static final List<String> A = List.of("a");

  TestLake lake;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a"), records(4, i -> record(i)), "batched=false");
  }

  @Test
  void anInterruptedVerdictOnHonestSealsRetiresNothingOnceTheSealsAreGone() throws IOException {
    Encrypted honest = sum(lake.wiring.localKeeper(), "default");
    Format.Message<Seal> good = lake.seals(honest).get(0);
    Path copy = interrupt(forged("default"), "suspensions");
    // This leaves the folder as an interruption of the honest verdict would have left it.
    Files.write(copy, Format.SEAL.encodeWithChecksum(Seal.CODEC, good.header(), good.parts()));
    for (Path seal : TestLake.filesUnder(lake.folder.resolve("seals"))) {
      Files.delete(seal);
    }
    rotate(Role.CONSUMER);

    assertThat(lake.sum("a")).isEqualTo(6.0);
    assertThat(authority(Role.CONSUMER, "default").retirements(0)).isEmpty();
  }

  @Test
  void anInterruptedRejectionReachesAllApplicationsAfterTheConsumerHasRotated() throws IOException {
    lake.home.addKey("second", 1);
    Encrypted honest = sum(lake.wiring.localKeeper(), "default");
    interrupt(forged("default"), "retirements");
    rotate(Role.CONSUMER);

    assertRejected(honest);
    assertRetiredFor("second");
  }

  @Test
  void aTraceFindsTheProducerWithWrongTagsAndRetiresNoOthers() {
    Producer other = lake.home.addProducer("other");
    other.appender(TABLE).append(5);
    spoilTags(1);
    assertThatThrownBy(() -> lake.sum("a"))
        .isInstanceOf(RejectedException.class)
        .hasMessageContainingAll("keeper cheated, or a producer", "'other'", "authcsher trace");

    rotate(Role.APPLICATION);
    lake.upkeep().retag();
    assertThatThrownBy(() -> lake.sum("a"))
        .hasMessageContaining("producer 'other' has not renewed");
    assertThatThrownBy(() -> other.upkeep(TABLE).scrub())
        .hasMessageContaining(lake.snapshot().filesOf("other").get(0).id().toString());
    // A dishonest producer stores wrong tags again, under a fresh id, and says that all is well.
    lake.upkeep().dropProducer("other");
    other.appender(TABLE).append(5);
    spoilTags(lake.snapshot().files().indexOf(lake.snapshot().filesOf("other").get(0)));
    Stream.of(lake.home.producer(), other)
        .forEach(each -> each.grants(TABLE).allowReading("default"));

    assertThat(trace("default")).isEqualTo(4L);
    assertThatThrownBy(() -> trace("other"))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining(
            "file " + lake.snapshot().filesOf("other").get(0).id() + " of producer 'other'");
    rotate(Role.APPLICATION);
    assertThat(trace("default")).isEqualTo(4L);
    assertThat(lake.upkeep().retag()).isZero();
  }

  @Test
  void tagsThatNoConsumerHasClaimedEndForTheReporterAlone() {
    lake.home.addKey("second", 1);
    Snapshot table = lake.snapshot();
    Set<Tags> tags = Set.of(table.files().get(0).tags());
    UUID key = lake.keyInfo().id();
    Claim claim = new Claim("default", key, table.tableId(), Map.of("default", tags));
    List<byte[]> worthless =
        List.of(
            claim.signedBy(Signer.generate("default")),
            lake.seals(sum(lake.wiring.localKeeper(), "default")).get(0).header().claim());
    rotate(Role.APPLICATION);
    UUID another =
        lake.registry().applications().keys("default").stream()
            .map(KeyInfo::id)
            .filter(id -> !id.equals(key))
            .findFirst()
            .orElseThrow();

    // The consumer signed one claim for another key, and the other not at all.
    authority(Role.APPLICATION, "default").retire(another, tags, worthless.subList(1, 2));
    authority(Role.APPLICATION, "default").retire(key, tags, worthless.subList(0, 1));

    assertThat(
            lake.home.application("second").open(sum(lake.wiring.localKeeper(), "second")).value())
        .isEqualTo(6.0);
    rotate(Role.APPLICATION);
    assertRetiredFor("default");
    assertThat(lake.upkeep().retag()).isEqualTo(1);
  }

  @Test
  void withoutALiveGrantARejectionIsFinalForTheReporterAlone() {
    lake.home.addKey("second", 1);
    Encrypted forged = forged("default");
    lake.home.producer().grantsOnAllTables().revokeReading("default");

    assertRejected(forged);

    assertThat(
            lake.home.application("second").open(sum(lake.wiring.localKeeper(), "second")).value())
        .isEqualTo(6.0);
    lake.home.producer().grantsOnAllTables().allowReading("default");
    rotate(Role.APPLICATION);
    assertRetiredFor("default");
  }

  @Test
  void aReportSuspendsTheGrantUntilTheProducerRenewsIt() {
    Encrypted forged = forged("default");
    Seal seal = lake.seals(forged).get(0).header();
    assertRejected(forged);
    rotate(Role.APPLICATION);
    lake.upkeep().retag();

    assertThatThrownBy(() -> lake.sum("a"))
        .isInstanceOf(DeniedException.class)
        .hasMessageContainingAll("suspended", "authcsher grant");
    assertThat(authority(Role.PRODUCER, "default").ownGrants())
        .filteredOn(Grant::isSuspended)
        .extracting(Grant::table)
        .containsExactly("lake/t");

    lake.home.producer().grantsOnAllTables().allowReading("default");
    authority(Role.APPLICATION, "default")
        .retire(seal.target().key(), seal.tags(), List.of(seal.claim()));
    assertThat(lake.sum("a")).isEqualTo(6.0);
  }

  @Test
  void aSuspendedApplicationCannotSpendTheClaimsThatItHasSaved() {
    lake.home.addKey("second", 1);
    Seal first = lake.seals(sum(lake.wiring.localKeeper(), "default")).get(0).header();
    rotate(Role.APPLICATION);
    lake.append(ints("a"), records(1, i -> record(1)));
    List<Seal> later =
        lake.seals(sum(lake.wiring.localKeeper(), "default")).stream()
            .map(Format.Message::header)
            .toList();
    Authority reporter = authority(Role.APPLICATION, "default");

    reporter.retire(first.target().key(), first.tags(), List.of(first.claim()));
    reporter.retire(
        later.get(0).target().key(), Set.of(), later.stream().map(Seal::claim).toList());

    assertThat(lake.snapshot().files())
        .extracting(file -> lake.registry().retirements().retiredFor("second").test(file.tags()))
        .containsExactly(true, false);
  }

  @Test
  void aReportOfAnySizeLandsAndCanBeRepeated() {
    UUID key = lake.keyInfo().id();
    UUID table = lake.snapshot().tableId();
    Signer consumer = lake.wiring.tableReader().keys().signer();
    List<Tags> tags =
        IntStream.range(0, 110_000).mapToObj(at -> new Tags(new UUID(1, at), 0)).toList();
    // Each seal covers many files, and one more than those before it.
    List<byte[]> claims =
        IntStream.range(0, 45)
            .mapToObj(
                at ->
                    new Claim(
                            "default",
                            key,
                            table,
                            Map.of("default", new HashSet<>(tags.subList(at, at + 10_000))))
                        .signedBy(consumer))
            .toList();
    Authority limited =
        Operation.implement(
            (operation, arguments) -> {
              assertThat(operation.writeRequest(arguments).length())
                  .isLessThanOrEqualTo(operation.maxBytes());
              return operation.invoke(authority(Role.APPLICATION, "default"), arguments);
            });
    Retirements retirements =
        new Registry(limited, Duration.ZERO, null, Clock.SYSTEM).retirements();

    retirements.retire(key, new HashSet<>(tags), claims.stream());
    retirements.retire(key, Set.copyOf(tags.subList(9_000, 11_000)), claims.stream().skip(44));

    assertThat(tags.stream().filter(retirements.retiredFor("default")).count()).isEqualTo(110_000);
    assertThat(tags.stream().filter(retirements.retiredFor("second")).count()).isEqualTo(10_044);
    assertThat(limited.retirements(2)).isEmpty();
  }

  private Authority authority(Role role, String name) {
    return lake.wiring.registry(new Caller(role, name)).authority();
  }

  private void rotate(Role role) {
    Rotation.rotate(lake.wiring.config(), new Caller(role, "default"));
  }

  private Encrypted sum(Keeper keeper, String application) {
    return lake.home
        .consumer()
        .sum(column(lake.blocks(keeper, A, "application=" + application), "a"));
  }

  private Encrypted forged(String application) {
    return sum(
        CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)),
        application);
  }

  /**
   * Opens a forgery while the authority cannot write one of its folders, and returns the copy of
   * its seal.
   */
  private Path interrupt(Encrypted forged, String folder) throws IOException {
    Path broken =
        Files.createSymbolicLink(
            lake.folder.resolve("authority/" + folder), lake.folder.resolve("unmounted"));
    assertThatThrownBy(() -> lake.open(forged)).hasMessageContaining("Could not write");
    Files.delete(broken);
    List<Path> copies =
        TestLake.filesUnder(lake.applicationKeys().folder()).stream()
            .filter(file -> file.toString().endsWith(".judged"))
            .toList();
    assertThat(copies).hasSize(1);
    return copies.get(0);
  }

  private void spoilTags(int index) {
    Snapshot table = lake.snapshot();
    ShareLayout layout = table.files().get(index).layout(table.tableId(), table.schema());
    Store store = lake.wiring.stores().at(table.location());
    ShareFile file =
        new ShareFile(layout, lake.wiring.keeperKeys().storageKeyOf(layout.producer(), 0));
    byte[] spoilt =
        file.encode(
            (stripe, digit, sink) -> {
              for (int row = 0; row < stripe.rows(); row++) {
                long[] shares = file.rows(store, stripe.index(), digit, 0).read(row);
                // Wrong tags of two digits could cancel out, and the answer would then be right.
                shares[0] ^=
                    row == stripe.depth() && digit.id().digit() == 0
                        ? 1L << (stripe.bits(row, digit.bits()) - 2)
                        : 0;
                sink.accept(row, shares);
              }
            });
    store.delete(layout.name());
    store.create(layout.name(), spoilt);
  }

  private Number trace(String producer) {
    Snapshot table = lake.snapshot();
    Opener opener = lake.wiring.opener("default");
    try (SignedResult pieces =
        new TagTrial(lake.wiring.tableReader(), "default")
            .run(table, table.filesOf(producer), List.of(0))) {
      return opener.open(opener.rowsOf(opener.verify(pieces)).values()).get(0).value();
    }
  }

  private void assertRejected(Encrypted value) {
    assertThatThrownBy(() -> lake.open(value))
        .isInstanceOf(RejectedException.class)
        .hasMessageStartingWith("The answer was rejected");
  }

  private void assertRetiredFor(String application) {
    assertThatThrownBy(() -> lake.blocks(A, "application=" + application))
        .isInstanceOf(RejectedException.class)
        .hasMessageContaining("tags were retired");
  }
}
