package io.authcsher.lake.internal.table.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ShareFileTest {
  static final Secret KEY = new Secret(new byte[32]);

  @Property(seed = "1", tries = 60)
  void everyRowReadsBackAndNoneUnderAnotherLayout(
      @ForAll @IntRange(min = 1, max = 5) int depth,
      @ForAll @IntRange(min = 1, max = 40) int lanes,
      @ForAll @IntRange(min = 1, max = 200) int records,
      @ForAll @Size(min = 1, max = 3) List<@IntRange(min = 1, max = 32) Integer> widths,
      @ForAll @IntRange(max = 500) int bufferBytes)
      throws IOException {
    List<ShareLayout.Digit> digits =
        IntStream.range(0, widths.size())
            .mapToObj(i -> new ShareLayout.Digit(new DigitId(i, 0), "c" + i, widths.get(i)))
            .toList();
    ShareLayout layout =
        new ShareLayout(
            new UUID(0, 1), new UUID(0, 2), "p", 0, 0, records, new Geometry(depth, lanes), digits);
    Random random = new Random(records);
    Map<List<Object>, long[]> written = new HashMap<>();
    byte[] bytes =
        new ShareFile(layout, KEY)
            .encode(
                (stripe, digit, sink) -> {
                  for (int row = 0; row < stripe.rows(); row++) {
                    long[] shares =
                        random
                            .longs(stripe.width(row), 0, 2L << stripe.bits(row, digit.bits()))
                            .toArray();
                    written.put(List.of(stripe.index(), digit, row), shares);
                    sink.accept(row, shares);
                  }
                });
    Path folder = Files.createTempDirectory(Path.of("target"), "shares");
    Store store = new LocalStore(folder);
    store.create(layout.name(), bytes);

    for (int stripe = 0; stripe < layout.stripeCount(); stripe++) {
      for (ShareLayout.Digit digit : digits) {
        ShareFile.Rows rows = new ShareFile(layout, KEY).rows(store, stripe, digit, bufferBytes);
        for (int row = 0; row < layout.stripe(stripe).rows(); row++) {
          assertThat(rows.read(row)).isEqualTo(written.get(List.of(stripe, digit, row)));
        }
      }
    }
    ShareLayout otherTable =
        new ShareLayout(
            new UUID(0, 3), layout.file(), "p", 0, 0, records, layout.geometry(), digits);
    assertThatThrownBy(
            () -> new ShareFile(otherTable, KEY).rows(store, 0, digits.get(0), 0).read(0))
        .isInstanceOf(IntegrityException.class);
  }
}
