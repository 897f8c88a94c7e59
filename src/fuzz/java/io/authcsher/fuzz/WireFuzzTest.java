package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Registry;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.protocol.wire.ArrangedRequest;
import io.authcsher.lake.internal.protocol.wire.Arrangement;
import io.authcsher.lake.internal.protocol.wire.CallerToken;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.protocol.wire.Service;
import io.authcsher.lake.internal.protocol.wire.Span;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.schema.Geometry;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** Fuzzes what a service parses before it knows that the caller is honest. */
class WireFuzzTest {
  private static final int SLOTS = 8192;
  private static final List<byte[]> PASSES =
      List.of(
          Samples.pass(Geometry.DEFAULT, 1).toBytes(),
          Samples.pass(new Geometry(1, 64), 2).toBytes());
  private static final byte[] ARRANGED = Samples.arrangedPass().toBytes();
  private static final Signer CONSUMER = Parties.signer(Role.CONSUMER);
  private static final String TOKEN =
      CallerToken.issue(Role.CONSUMER, CONSUMER, Service.KEEPER, Instant.EPOCH);
  private static final Registry REGISTRY = new Parties().registry(Role.KEEPER);

  @FuzzTarget
  void passRequest(byte[] input) {
    check(
        input,
        damage -> {
          PassRequest request = PassRequest.read(damage.message(damage.pick(PASSES)));
          request.requireServable(SLOTS);
          assertThat(request.table().isS3() || request.table().path().isAbsolute()).isTrue();
          assertThat(request.columnsByProducer()).isNotEmpty();
          assertThat(PassRequest.read(request.toBytes()).runs()).isEqualTo(request.runs());
          for (DigitId digit : request.digits()) {
            for (Span span : request.spans(digit)) {
              assertThat(span.firstSlot() + span.lanes()).isBetween(1, SLOTS);
              assertThat(span.firstLane() + span.lanes()).isBetween(1, span.stripe().lanes());
              assertThat(span.file().bytes()).isPositive();
            }
          }
        });
  }

  @FuzzTarget
  void arrangedRequest(byte[] input) {
    check(
        input,
        damage -> {
          ArrangedRequest request = ArrangedRequest.read(damage.message(ARRANGED));
          request.requireServable(2 * SLOTS);
          Arrangement arrangement = request.arrangement();
          assertThat(request.columnsByProducer()).isNotEmpty();
          for (int row = 0; row < arrangement.rows(); row++) {
            assertThat(
                    Arrays.stream(arrangement.row(row))
                        .filter(place -> place != Arrangement.EMPTY)
                        .map(arrangement.stored()::indexOf)
                        .max()
                        .orElseThrow())
                .isLessThan(arrangement.stored().shares());
          }
        });
  }

  @FuzzTarget
  void callerToken(byte[] input) {
    check(
        input,
        List.of(),
        damage -> {
          String[] parts = TOKEN.split("\\.", -1);
          String claims = damage.json(new String(Base64.getUrlDecoder().decode(parts[1]), UTF_8));
          String signed = parts[0] + "." + encode(claims.getBytes(UTF_8));
          String token = damage.text(signed + "." + encode(CONSUMER.sign(signed.getBytes(UTF_8))));
          Optional<Caller> caller =
              CallerToken.verify(token, Service.KEEPER, REGISTRY::party, Instant.EPOCH)
                  .map(Party::caller);
          if (caller.isPresent() || !damage.isDone()) {
            assertThat(caller).contains(new Caller(Role.CONSUMER, Parties.NAME));
          }
        });
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
