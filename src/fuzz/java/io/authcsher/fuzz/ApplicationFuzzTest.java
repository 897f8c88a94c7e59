package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.application.OpenedQuery;
import io.authcsher.lake.internal.application.Opener;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.result.SignedResult;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import io.authcsher.lake.internal.protocol.value.EncryptedVector;
import io.authcsher.lake.internal.protocol.value.ExactBounds;
import io.authcsher.lake.internal.protocol.value.Lineage;
import io.authcsher.lake.internal.protocol.value.Total;
import io.authcsher.lake.internal.protocol.value.Twins;
import io.authcsher.lake.internal.protocol.value.Value;
import io.authcsher.lake.internal.protocol.value.ValueCodec;
import io.authcsher.lake.internal.scheme.keys.ApplicationKeys;
import io.authcsher.lake.internal.scheme.keys.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** The values that an application opens, and the files in its folder. */
class ApplicationFuzzTest {
  private static final Lineage EXACT = new Lineage(Parties.NAME, Parties.KEY, true, Set.of());
  private static final EncryptedVector INTEGERS =
      new EncryptedVector(
          new ExactBounds(2, 100, 1, List.of(1L, 2L)), List.of(Recipient.ZERO, Recipient.ZERO));
  static final List<byte[]> VALUES =
      Stream.of(
              Recipient.BLOCK,
              new BlockValue(EXACT, "records", Recipient.BLOCK.live(), INTEGERS, INTEGERS),
              new Total(
                  Recipient.LINEAGE,
                  Total.Kind.VARIANCE,
                  3,
                  Recipient.TERM,
                  Recipient.TERM,
                  Recipient.TERM),
              new Total(EXACT, Total.Kind.AVERAGE, 3, INTEGERS, INTEGERS, null),
              new Twins(
                  new BlockValue(EXACT, "records", Recipient.BLOCK.live(), INTEGERS, null),
                  Recipient.BLOCK))
          .map(ValueCodec::write)
          .toList();

  @TempDir static Path folder;

  @FuzzTarget
  void value(byte[] input) {
    check(
        input,
        damage -> {
          Value value = ValueCodec.read(damage.message(damage.pick(VALUES)));
          assertThat(ValueCodec.read(ValueCodec.write(value)).lineage()).isEqualTo(value.lineage());
          assertThat(new Recipient().open(folder, value)).isNotNull();
        });
  }

  @FuzzTarget
  void pieces(byte[] input) {
    check(input, damage -> open(Samples.pieces(), damage));
  }

  @FuzzTarget
  void lockedPieces(byte[] input) {
    check(input, damage -> open(Samples.lockedPieces(), damage));
  }

  @FuzzTarget
  void rowPieces(byte[] input) {
    check(
        input,
        damage -> {
          Opener opener = new Recipient().opener(folder);
          ResultRows result = opener.rowsOf(opener.verify(signed(Samples.rowPieces(), damage)));
          result.rows().forEach(row -> assertThat(row).hasSameSizeAs(result.columns()));
        });
  }

  @FuzzTarget
  void verdictNote(byte[] input) {
    check(
        input,
        damage -> {
          Path note = folder.resolve(Parties.KEY + ".verdict");
          Files.write(
              note,
              damage.message(
                  Frames.message(
                      Format.VERDICT, Map.of("seals", List.of(), "tags", Samples.TAGS))));
          try {
            assertThat(new Recipient().open(folder, Recipient.BLOCK)).isNotNull();
          } finally {
            Files.deleteIfExists(note);
          }
        });
  }

  @FuzzTarget
  void keyFile(byte[] input) {
    check(
        input,
        damage -> {
          if (damage.below(2) == 0) {
            byte[] valid =
                Format.KEYS.encodeWithChecksum(
                    Signer.CODEC, Parties.signer(Role.APPLICATION), List.of());
            Files.write(folder.resolve("identity"), damage.messageWithChecksum(valid));
            Signer signer = new Identity(folder).signer();
            assertThat(
                    Signed.verify(
                        Signed.sign(signer, valid), name -> List.of(signer.verifyingKey())))
                .isNotNull();
          } else {
            Files.write(
                folder.resolve(Parties.KEY + ".secret"),
                damage.messageWithChecksum(Recipient.keyFile()));
            ApplicationKeys keys = new ApplicationKeys(folder);
            assertThat(keys.wrapping(Parties.KEY)).isNotNull();
            keys.secretKey(Parties.KEY).close();
          }
        });
  }

  private static void open(List<byte[]> pieces, Damage damage) throws IOException {
    Opener opener = new Recipient().opener(folder);
    try (OpenedQuery opened = opener.open(opener.verify(signed(pieces, damage)))) {
      for (int at = 0; at < opened.inputs(); at++) {
        assertThat(Iterators.stream(opened.rows(at)).count()).isEqualTo(opened.count(at));
      }
    }
  }

  /** Damages one of the pieces, and has the consumer sign them all. */
  private static SignedResult signed(List<byte[]> valid, Damage damage) {
    List<byte[]> pieces = new ArrayList<>(valid);
    int changed = damage.below(pieces.size());
    pieces.set(
        changed,
        damage.below(2) == 0
            ? damage.message(pieces.get(changed))
            : damage.lastPart(pieces.get(changed)));
    List<byte[]> signed = Samples.signed(pieces);
    return new SignedResult(signed.size(), signed::get, Instant.EPOCH, () -> {});
  }
}
