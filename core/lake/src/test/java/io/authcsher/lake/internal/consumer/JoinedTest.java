package io.authcsher.lake.internal.consumer;

import static io.authcsher.lake.TestLake.ints;
import static io.authcsher.lake.TestLake.options;
import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static io.authcsher.lake.TestQuery.product;
import static io.authcsher.lake.TestQuery.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.DeniedException;
import io.authcsher.lake.Producer;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.TestQuery;
import io.authcsher.lake.TestQuery.Entry;
import io.authcsher.lake.WriteMode;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Sides;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Products of two tables of different producers, on real ciphertexts. */
class JoinedTest {
  private static final int PRICE = Sides.column(1, 0);
  private static final int PRICES = 600;

  TestLake lake;
  TestLake prices;
  Producer other;

  @BeforeEach
  void makeTables(@TempDir Path folder) {
    lake = new TestLake(folder);
    prices = lake.withTable("prices");
    other = lake.home.addProducer("other");
    lake.append(ints("units"), records(50, i -> record(i - 7)));
    other.write(
        "prices",
        ints("price"),
        WriteMode.APPEND,
        options("stripe.lanes=8", "stripe.depth=16"),
        records(PRICES, i -> record(3 * i + 1)));
  }

  @Test
  void partnersComeFromAnyStripeAndMayBeMissingFromWholeRows() {
    assertThat(prices.snapshot().files().get(0).stripes()).hasSizeGreaterThan(3);
    Random random = new Random(3);
    // A slot takes consecutive entries, so with a depth of two only the second row has partners.
    List<Entry> entries =
        IntStream.range(0, 20_000)
            .mapToObj(
                at -> new Entry(0, at / 400, at / 2, at % 2 == 0 ? -1 : random.nextInt(PRICES)))
            .toList();
    TestQuery query = query(product(value(0), value(PRICE)), product(value(0)));
    query.partnerOf =
        entry -> entry.inputs()[0] instanceof Integer at && at >= 0 ? new Entry(0, at, 0) : null;

    Map<Long, List<BigDecimal>> sums = query.run(entries);

    assertThat(sums).hasSize(10_000);
    for (int at = 1; at < entries.size(); at += 2) {
      Entry entry = entries.get(at);
      long units = entry.record() - 7L;
      assertThat(sums.get(entry.group()))
          .map(BigDecimal::longValueExact)
          .containsExactly(units * (3L * (Integer) entry.inputs()[0] + 1), 2 * units);
    }
  }

  /** Slot 0 has a record of both tables, and slot 1 has none of the second. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aForgeryOfTheSecondTableIsRejectedAndRetiresItsTags(int slot) {
    TestQuery query = query(product(value(0), value(PRICE)));
    query.keeper =
        CheatingKeeper.forgingArranged(
            lake,
            (request, wire) -> {
              if (request.table().equals(prices.snapshot().location())) {
                assertThat(request.arrangement().row(0)[slot] == Arrangement.EMPTY)
                    .isEqualTo(slot == 1);
                wire.get(0).addToSlot(slot, 1);
              }
            });
    List<byte[]> pieces = query.pieces(TestQuery.all(3, 3));

    assertThatThrownBy(() -> query.open(pieces)).isInstanceOf(RejectedException.class);
    assertThatThrownBy(() -> new TestQuery(prices, product(value(0))).pieces(TestQuery.all(3, 3)))
        .hasMessageContainingAll("lake/prices", "producer 'other' has not renewed");
  }

  @Test
  void eachTableNeedsItsOwnProducersGrant() {
    TestQuery query = query(product(value(0), value(PRICE)));
    other.grantsOnAllTables().revokeReading("default");
    assertThatThrownBy(() -> query.run(TestQuery.all(3, 1)))
        .isInstanceOf(DeniedException.class)
        .hasMessageContainingAll("Producer 'other'", "prices");

    other.grants("prices").withColumns(List.of("price")).allowReading("default");
    assertThat(query.run(TestQuery.all(3, 1)).get(0L))
        .containsExactly(BigDecimal.valueOf(-7 * 1 + -5 * 7));
  }

  @Test
  @Tag("slow")
  @Timeout(120)
  void aKeeperWithRoomForOneRequestServesBothSidesInTurn() {
    Semaphore room = new Semaphore(1, true);
    AtomicInteger requests = new AtomicInteger();
    // The coefficient takes five primes, so that no row fits in the consumer's buffers.
    BigDecimal large = BigDecimal.TEN.pow(55).add(BigDecimal.ONE);
    TestQuery query =
        query(TestQuery.sum(TestQuery.term(large.toString(), value(0), value(PRICE))));
    query.keeper =
        new CheatingKeeper(lake) {
          @Override
          public InputStream arrangedPass(ArrangedRequest request) throws IOException {
            room.acquireUninterruptibly();
            requests.incrementAndGet();
            return new FilterInputStream(honest.arrangedPass(request)) {
              @Override
              public void close() throws IOException {
                super.close();
                room.release();
              }
            };
          }
        };

    assertThat(query.run(TestQuery.all(3, 1)).get(0L))
        .containsExactly(large.multiply(BigDecimal.valueOf(-42)));
    assertThat(requests).hasValueGreaterThan(2);
  }

  /** Each even record is joined to the price with its number. */
  private TestQuery query(Polynomial... measures) {
    TestQuery query = new TestQuery(lake, measures);
    query.joined = prices;
    query.partnerOf = entry -> entry.record() % 2 == 0 ? entry : null;
    return query;
  }
}
