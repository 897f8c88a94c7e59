package io.authcsher.lake.internal.table.file;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.fuzz.FuzzTarget;
import io.authcsher.fuzz.MemoryStore;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The binary files of a table: what is read from them is what was written, or nothing. */
class DataFuzzTest {
  private static final Secret KEY = new Secret(new byte[Secret.BYTES]);
  private static final TableKeys KEYS = new TableKeys(KEY, KEY);
  private static final UUID FILE = new UUID(0, 1);
  private static final int RECORDS = 700;
  private static final ShareLayout.Digit DIGIT = new ShareLayout.Digit(new DigitId(0, 0), "x", 13);
  private static final ShareLayout LAYOUT =
      new ShareLayout(FILE, FILE, "party", 0, 0, 20, new Geometry(3, 4), List.of(DIGIT));
  private static final byte[] SHARES =
      new ShareFile(LAYOUT, KEY)
          .encode(
              (stripe, digit, sink) ->
                  IntStream.range(0, stripe.rows())
                      .forEach(row -> sink.accept(row, sharesOf(stripe, row))));
  private static final byte[] INDEX =
      new KeyIndex(KEYS, FILE, RECORDS)
          .encode(IntStream.range(0, RECORDS).<Object>mapToObj(key -> key).toList());

  @FuzzTarget
  void bitPacking(byte[] input) {
    check(
        input,
        List.of(),
        damage -> {
          int bits = 1 + damage.below(57);
          byte[] packed = damage.take(Integer.MAX_VALUE);
          int count = packed.length * Byte.SIZE / bits;
          byte[] again = BitPacking.pack(BitPacking.unpack(packed, count, bits), bits);
          assertThat(BitSet.valueOf(again)).isEqualTo(BitSet.valueOf(packed).get(0, count * bits));
        });
  }

  @FuzzTarget
  void shareRows(byte[] input) {
    check(
        input,
        damage -> {
          Stripe stripe = LAYOUT.stripe(damage.below(LAYOUT.stripeCount()));
          int bufferBytes = damage.below(256);
          MemoryStore store = new MemoryStore(Map.of(LAYOUT.name(), damage.bytes(SHARES)));
          ShareFile.Rows rows =
              new ShareFile(LAYOUT, KEY).rows(store, stripe.index(), DIGIT, bufferBytes);
          for (int row = 0; row < stripe.rows(); row++) {
            assertThat(rows.read(row)).isEqualTo(sharesOf(stripe, row));
          }
        });
  }

  @FuzzTarget
  void indexPages(byte[] input) {
    check(
        input,
        damage -> {
          int key = damage.below(RECORDS);
          MemoryStore store = new MemoryStore(Map.of("index", damage.bytes(INDEX)));
          assertThat(
                  new KeyIndex(KEYS, FILE, RECORDS)
                      .recordsOf(
                          key,
                          page ->
                              store.read("index", KeyIndex.offsetOf(page), KeyIndex.PAGE_BYTES)))
              .containsExactly(key);
        });
  }

  /** A producer holds the key, so its pages decrypt whatever is in them. */
  @FuzzTarget
  void indexEntries(byte[] input) {
    check(
        input,
        damage -> {
          int key = damage.below(RECORDS);
          ChunkCipher cipher = new ChunkCipher(KEY.derive("index", FILE));
          List<Integer> records =
              new KeyIndex(KEYS, FILE, RECORDS)
                  .recordsOf(
                      key,
                      page -> {
                        int start = (int) KeyIndex.offsetOf(page);
                        return cipher
                            .decrypt(
                                page,
                                INDEX,
                                start,
                                Math.min(KeyIndex.PAGE_BYTES, INDEX.length - start))
                            .map(entries -> cipher.encrypt(page, damage.bytes(entries)));
                      });
          assertThat(records).allMatch(record -> record >= 0 && record < RECORDS);
        });
  }

  private static long[] sharesOf(Stripe stripe, int row) {
    return LongStream.range(row, row + stripe.width(row)).toArray();
  }
}
