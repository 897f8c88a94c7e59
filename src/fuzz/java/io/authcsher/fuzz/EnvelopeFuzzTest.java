package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.lake.internal.application.SealCheck;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.signing.Signed;
import io.authcsher.lake.internal.common.signing.Signer;
import io.authcsher.lake.internal.common.signing.Wrapping;
import io.authcsher.lake.internal.protocol.result.Received;
import io.authcsher.lake.internal.protocol.result.ResultRows;
import io.authcsher.lake.internal.protocol.seal.Seal;
import java.util.List;

/** Fuzzes what goes from a consumer to an application, layer by layer. */
class EnvelopeFuzzTest {
  private static final byte[] PAYLOAD = {1, 2, 3};
  private static final Signer SIGNER = Parties.signer(Role.CONSUMER);
  private static final List<byte[]> KEYS = List.of(SIGNER.verifyingKey());
  private static final byte[] SIGNED = Signed.sign(SIGNER, PAYLOAD);
  private static final byte[] WRAPPED = Wrapping.wrap(Parties.KEY_INFO.wrappingKey(), PAYLOAD);
  private static final List<byte[]> SEALS =
      List.of(Recipient.seal(Samples.SEAL), Recipient.seal(Samples.arrangedSeal()));

  @FuzzTarget
  void signed(byte[] input) {
    check(
        input,
        damage ->
            Signed.verify(damage.message(SIGNED), name -> KEYS)
                .ifPresent(signed -> assertThat(signed.payload()).isEqualTo(PAYLOAD)));
  }

  @FuzzTarget
  void wrapped(byte[] input) {
    check(
        input,
        damage ->
            Wrapping.unwrap(Parties.WRAPPING, damage.message(WRAPPED))
                .ifPresent(plain -> assertThat(plain).isEqualTo(PAYLOAD)));
  }

  @FuzzTarget
  void seal(byte[] input) {
    check(
        input,
        damage -> {
          Format.Message<Seal> seal = new Recipient().readSeal(damage.message(damage.pick(SEALS)));
          assertThat(seal.header().tags()).doesNotContainNull();
          assertThat(SealCheck.accepts(Recipient.SECRET, seal) || damage.isDone()).isTrue();
        });
  }

  @FuzzTarget
  void sealedResult(byte[] input) {
    check(
        input,
        damage -> {
          Received received =
              new Recipient()
                  .readResult(
                      damage.message(Samples.result()),
                      file -> damage.below(4) == 3 ? damage.messageWithChecksum(file) : file);
          if (received instanceof ResultRows result) {
            result.columns().forEach(column -> assertThat(column.name()).isNotNull());
            result.rows().forEach(row -> assertThat(row).hasSameSizeAs(result.columns()));
          }
        });
  }
}
