package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import io.authcsher.lake.internal.table.log.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks what a keeper refuses of an arranged pass, before it does any work. */
class ArrangedRequestTest {
  static final int SLOTS = 16_384;
  static final Map<DigitId, Integer> A = Map.of(new DigitId(0, 0), 1);

  TestLake lake;
  ShareLayout layout;
  Target target;

  @BeforeEach
  void writeTable(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(ints("a", "b"), records(9, i -> record(i, i)));
    Snapshot table = lake.snapshot();
    layout = table.files().get(0).layout(table.tableId(), table.schema());
    target = new Target("default", lake.keyInfo().id(), 4, 0).under(0);
  }

  ArrangedRequest request(Target under, Map<DigitId, Integer> digits, int... places) {
    return request(under, digits, Map.of(), places);
  }

  ArrangedRequest withBits(int column, DigitId minus, int width, int primes) {
    return request(
        target, A, Map.of(new DigitBits(new DigitId(column, 0), minus, width), primes), 0);
  }

  ArrangedRequest request(
      Target under, Map<DigitId, Integer> digits, Map<DigitBits, Integer> bits, int... places) {
    StoredRows stored = new StoredRows(List.of(new StoredRows.Source(0, layout.stripe(0))));
    return ArrangedRequest.of(
        lake.snapshot().location(),
        under,
        List.of(layout),
        new Arrangement(stored, SLOTS, List.of(places)),
        digits,
        bits);
  }

  /** Goes through the wire format, as a keeper process would. */
  byte[] serve(Request request) throws IOException {
    try (InputStream in = Request.read(request.toBytes()).sendTo(lake.wiring.localKeeper())) {
      return in.readAllBytes();
    }
  }

  @Test
  void aReplyHasItsHeaderAndThePairsThatWereNotSkipped() throws IOException {
    ArrangedRequest request =
        request(target, Map.of(new DigitId(0, 0), 2), 0, Arrangement.EMPTY, 0);
    int pair = 2 * lake.publicKey().context().wireBytes(4);
    Request resumed = request.from(3);

    assertThat(request.arrangement().row(1)).hasSize(1 + 7);
    assertThat(serve(request)).startsWith(request.streamHeader()).hasSize(37 + 4 * pair);
    assertThat(serve(resumed)).startsWith(resumed.streamHeader()).hasSize(37 + pair);
  }

  @Test
  void onlyChosenRowsHaveBits() throws IOException {
    int pair = 2 * lake.publicKey().context().wireBytes(4);

    assertThat(serve(withBits(0, null, 8, 1))).hasSize(37 + (1 + 6 + 1) * pair);
    assertThat(serve(withBits(0, null, 8, 1).from(5))).hasSize(37 + 3 * pair);
  }

  @Test
  void whatHoldsNoRecordCannotBePlacedOrAskedFor() {
    Map<String, Supplier<Request>> refused = new LinkedHashMap<>();
    refused.put("row is empty", () -> request(target, A, Arrangement.EMPTY));
    refused.put("holds no record", () -> request(target, A, StoredRows.place(2, 0)));
    refused.put("place holds no", () -> request(target, A, StoredRows.place(1, 4)));
    refused.put("a place holds", () -> request(target, A, -2));
    refused.put("more places", () -> request(target, A, new int[SLOTS + 1]));
    refused.put("none of its stripes", () -> request(target, Map.of(new DigitId(7, 0), 1), 0));
    refused.put("1 to 32 primes", () -> request(target, Map.of(new DigitId(0, 0), 33), 0));
    refused.put("first prime", () -> request(target.under(1), A, 0));
    refused.put("first pair", () -> request(target, A, 0).from(2));

    refused.put("does not read", () -> withBits(1, null, 8, 1));
    refused.put("it does not read", () -> withBits(0, new DigitId(1, 0), 8, 1));
    refused.put("that it does not", () -> withBits(0, null, 8, 2));
    refused.put("fewer bits", () -> withBits(0, null, 6, 1));
    refused.forEach(
        (cause, request) ->
            assertThatThrownBy(() -> serve(request.get()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(cause));
  }

  @ParameterizedTest
  @CsvSource({
    "8192, 4, 0, no ring has that many slots",
    "131072, 4, 0, no ring has that many slots",
    "16384, 3, 0, neither all limbs nor the fewest",
    "16384, 5, 0, neither all limbs nor the fewest",
    "16384, 4, 1, a stripe lies outside its file",
  })
  void aHeaderThatNoConsumerWritesIsRefused(int slots, int fillerLimbs, int stripe, String cause) {
    ArrangedHeader header =
        new ArrangedHeader(
            lake.snapshot().location(),
            target,
            List.of(layout),
            List.of(new ArrangedHeader.StripeName(0, stripe)),
            slots,
            fillerLimbs,
            List.of(new ArrangedHeader.Wanted(new DigitId(0, 0), 1)),
            List.of(),
            0,
            UUID.randomUUID());
    byte[] bytes =
        Format.ARRANGED_REQUEST.encode(
            ArrangedHeader.CODEC, header, List.of(new byte[Integer.BYTES]));

    assertThatThrownBy(() -> Request.read(bytes))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aColumnOutsideTheGrantIsDenied() throws IOException {
    lake.home.producer().grantsOnAllTables().revokeReading("default");
    lake.home.producer().grants(TestLake.TABLE).withColumns(List.of("a")).allowReading("default");

    assertThat(serve(request(target, A, 0))).isNotEmpty();
    assertThatThrownBy(() -> serve(request(target, Map.of(new DigitId(1, 0), 1), 0)))
        .isInstanceOf(DeniedException.class);
  }
}
