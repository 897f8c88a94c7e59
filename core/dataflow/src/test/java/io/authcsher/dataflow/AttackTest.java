package io.authcsher.dataflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.dataflow.internal.hase.Additive;
import io.authcsher.dataflow.internal.hase.Multiplicative;
import io.authcsher.dataflow.internal.owner.OwnerKey;
import io.authcsher.dataflow.internal.program.Form;
import io.authcsher.dataflow.internal.program.NumberType;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Compiled;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.dataflow.internal.server.Runner;
import io.authcsher.dataflow.internal.trusted.Call;
import io.authcsher.dataflow.internal.trusted.Checker;
import io.authcsher.dataflow.internal.trusted.Ledger;
import io.authcsher.dataflow.internal.trusted.Oracle;
import io.authcsher.dataflow.internal.trusted.Reply;
import io.authcsher.he.Modulus;
import io.authcsher.lake.IntegrityException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AttackTest {
  static final DataflowKey KEY = DataflowKey.generate();

  /** This is the example of Fischer, Fuhry, Kerschbaum and Bodden. */
  static int example(@Secret int b, @Secret int c, @Secret int e) {
    return (b + c) * e > 42 ? 1 : 0;
  }

  static int ladder(@Secret int[] values, @Secret int other) {
    int count = 0;
    for (int value : values) {
      if (value > 10) {
        count += other > 5 ? value : other;
      }
    }
    return count;
  }

  Instant now = Instant.EPOCH;
  final Checker module = new Checker(KEY.key.dataflow(), Ledger.inMemory(), () -> now);
  final byte[] ladder = Compilation.of(KEY, AttackTest.class, "ladder").program();
  final DataflowClient client = DataflowClient.of(KEY, ladder).withAttempts(2);
  final Arguments input = encrypt();

  Arguments encrypt() {
    return Arguments.read(client.encrypt(new int[] {3, 20, 30}, 7));
  }

  Outcome run(byte[] program, Compiled code, Arguments row, Oracle oracle) {
    return new Runner(ProgramFile.read(program), code, null, oracle).run(List.of(row)).get(0);
  }

  Outcome honest(Arguments row) {
    return run(ladder, ProgramFile.read(ladder).load(), row, module);
  }

  Reply ask(Arguments row, int attempt, int number, byte[]... shown) {
    return module
        .answer(
            ProgramFile.read(ladder).conversionData(),
            List.of(new Call(row.header().ticket(), attempt, number, List.of(shown))))
        .get(0);
  }

  @SuppressWarnings("unchecked")
  static Form<byte[]> form(Object value) {
    return (Form<byte[]>) value;
  }

  @Test
  void thePapersBinarySearchLearnsOnlyTheApprovedBit() {
    byte[] program = Compilation.of(KEY, AttackTest.class, "example").program();
    for (int approved = 0; approved <= 1; approved++) {
      boolean startsHonestly = approved == 1;
      List<Boolean> leaked = new ArrayList<>();
      Compiled search =
          run -> {
            Form<byte[]> e = form(run.parameter(2));
            Form<byte[]> d =
                run.multiply(
                    run.toFactor(run.add(form(run.parameter(0)), form(run.parameter(1)))), e);
            for (int bit = 8; bit >= 0; bit--) {
              Form<byte[]> probe =
                  startsHonestly && bit == 8 ? d : run.multiply(d, run.scale(e, 1 << bit));
              leaked.add(run.compare(probe, run.zero(NumberType.INT)));
            }
            return run.finish(d);
          };
      Arguments row = Arguments.read(DataflowClient.of(KEY, program).encrypt(5, 6, 2));
      assertThatThrownBy(() -> run(program, search, row, module))
          .hasMessageContaining("stopped the run");
      assertThat(leaked).hasSize(approved);
    }
  }

  @Test
  void everyWrongCiphertextGetsTheSameRefusalAndEndsTheTicket() {
    Map<String, Function<Arguments, byte[]>> attacks = new LinkedHashMap<>();
    attacks.put("another row", row -> encrypt().ciphertexts().get(0));
    attacks.put("another iteration", row -> row.ciphertexts().get(1));
    attacks.put("an untaken branch", row -> row.ciphertexts().get(3));
    attacks.put(
        "a sum",
        row -> Additive.addMultiple(row.ciphertexts().get(0), row.ciphertexts().get(3), 1));
    attacks.put("a short one", row -> new byte[5]);
    for (int point = 0; point < 5; point++) {
      int at = 32 * point;
      attacks.put(
          "a replaced point " + point, row -> spliced(row.ciphertexts().get(0), new byte[160], at));
      attacks.put(
          "a shifted point " + point,
          row ->
              spliced(
                  row.ciphertexts().get(0),
                  Additive.addMultiple(row.ciphertexts().get(0), row.ciphertexts().get(1), 1),
                  at));
      attacks.put(
          "an invalid point " + point,
          row -> {
            byte[] bytes = row.ciphertexts().get(0).clone();
            bytes[at + 31] |= (byte) 0x80;
            return bytes;
          });
    }
    assertThat(ask(input, 0, 0, input.ciphertexts().get(0)).accepted()).isTrue();
    attacks.forEach(
        (name, attack) -> {
          Arguments row = encrypt();
          assertThat(ask(row, 0, 0, attack.apply(row))).as(name).isEqualTo(Reply.REFUSED);
          assertThat(ask(row, 0, 0, row.ciphertexts().get(0))).as(name).isEqualTo(Reply.REFUSED);
          assertThat(ask(row, 1, 0, row.ciphertexts().get(0))).as(name).isEqualTo(Reply.REFUSED);
        });
  }

  static byte[] spliced(byte[] into, byte[] from, int at) {
    byte[] bytes = into.clone();
    System.arraycopy(from, at, bytes, at, 32);
    return bytes;
  }

  @Test
  void theWrongArmOfAPhiIsRefused() {
    assertThat(client.open(input.header().id(), honest(input).toBytes())).isEqualTo(50);
    // The third call compares the other value with 5, and decides which of two is added.
    Oracle lying =
        (data, calls) ->
            module.answer(data, calls).stream()
                .map(
                    reply ->
                        calls.get(0).number() == 2
                            ? new Reply(true, !reply.outcome(), List.of())
                            : reply)
                .toList();
    assertThatThrownBy(() -> run(ladder, ProgramFile.read(ladder).load(), encrypt(), lying))
        .hasMessageContaining("stopped the run");
  }

  @Test
  void aConversionFromAnotherRunOfTheSameInputIsRefused() {
    byte[] program = Compilation.of(KEY, AttackTest.class, "example").program();
    Arguments row =
        Arguments.read(DataflowClient.of(KEY, program).withAttempts(2).encrypt(5, 6, 2));
    List<Reply> first = new ArrayList<>();
    Oracle splicing =
        (data, calls) -> {
          Reply reply = module.answer(data, calls).get(0);
          if (calls.get(0).number() == 0 && reply.accepted()) {
            first.add(reply);
            return List.of(first.get(0));
          }
          return List.of(reply);
        };
    assertThat(run(program, ProgramFile.read(program).load(), row, splicing).attempt()).isZero();
    assertThatThrownBy(() -> run(program, ProgramFile.read(program).load(), row, splicing))
        .hasMessageContaining("stopped the run");
    assertThat(first).hasSize(2);
  }

  @Test
  void aRunCannotBeReplayedEvenAfterARestart(@TempDir Path folder) {
    KEY.save(folder.resolve("key"));
    Compiled code = ProgramFile.read(ladder).load();
    assertThat(run(ladder, code, input, OwnerKey.moduleFor(folder.resolve("key"))).attempt())
        .isZero();
    assertThat(run(ladder, code, input, OwnerKey.moduleFor(folder.resolve("key"))).attempt())
        .isOne();
    assertThatThrownBy(() -> run(ladder, code, input, OwnerKey.moduleFor(folder.resolve("key"))))
        .hasMessageContaining("stopped the run");
    assertThat(ask(input, 2, 0, input.ciphertexts().get(0))).isEqualTo(Reply.REFUSED);
  }

  @Test
  void aRunThatIsIdleForOverFiveMinutesIsForgottenAndCannotStartAgain() {
    byte[] first = input.ciphertexts().get(0);
    assertThat(ask(input, 0, 0, first).accepted()).isTrue();
    now = now.plusSeconds(300);
    assertThat(ask(input, 0, 0, first).accepted()).as("a repeated call").isTrue();
    now = now.plusMillis(1);
    assertThat(ask(input, 0, 0, first)).isEqualTo(Reply.REFUSED);
  }

  @Test
  void aTicketServesOneProgramAndOneKey() {
    Call call = new Call(input.header().ticket(), 0, 0, List.of(input.ciphertexts().get(0)));
    byte[] other =
        ProgramFile.read(Compilation.of(KEY, AttackTest.class, "ladder").program())
            .conversionData();
    assertThat(module.answer(other, List.of(call))).containsExactly(Reply.REFUSED);
    assertThat(module.answer(input.header().ticket(), List.of(call)))
        .containsExactly(Reply.REFUSED);
    assertThat(
            TrustedModule.inProcess(DataflowKey.generate())
                .oracle
                .answer(ProgramFile.read(ladder).conversionData(), List.of(call)))
        .containsExactly(Reply.REFUSED);
  }

  @Test
  void theClientAcceptsOnlyThatInputsOwnResult() {
    Outcome result = honest(input);
    BigInteger prime = org.bouncycastle.crypto.agreement.DHStandardGroups.rfc7919_ffdhe3072.getP();
    List<byte[]> whole = result.ciphertexts();
    List<List<byte[]>> forged =
        new ArrayList<>(
            List.of(
                honest(encrypt()).ciphertexts(),
                List.of(),
                whole.subList(1, 2),
                List.of(Multiplicative.multiply(whole.get(0), whole.get(0)), whole.get(1))));
    for (int at = 0; at < 3 * 384; at += 384) {
      BigInteger element = new BigInteger(1, whole.get(0), at, 384);
      for (BigInteger changed :
          List.of(
              prime.subtract(element),
              BigInteger.ZERO,
              BigInteger.ONE,
              Multiplicative.multiply(element, BigInteger.TWO))) {
        byte[] bytes = whole.get(0).clone();
        System.arraycopy(Modulus.toBytes(changed, 384), 0, bytes, at, 384);
        forged.add(List.of(bytes, whole.get(1)));
      }
    }
    forged.forEach(
        ciphertexts ->
            assertThatThrownBy(
                    () -> client.open(input.header().id(), new Outcome(0, ciphertexts).toBytes()))
                .isInstanceOf(IntegrityException.class));
    assertThat(client.open(input.header().id(), result.toBytes())).isEqualTo(50);
  }

  static int weighted(@Secret int factor, @Secret(stored = true) int[] weights) {
    return factor * weights[weights.length - 1];
  }

  @Test
  void aStoreCannotShortenTheStoredArguments() {
    byte[] program = Compilation.of(KEY, AttackTest.class, "weighted").program();
    Arguments stored =
        Arguments.read(DataflowClient.of(KEY, program).store((Object) new int[] {2, 3}));
    stored.header().values().get(1)[0] = 1;
    DataflowClient owner = DataflowClient.of(KEY, program).withStored(stored.toBytes());
    byte[] row = owner.encrypt(5);
    assertThat(
            owner.open(
                DataflowClient.idOf(row),
                new DataflowServer(program, stored.toBytes(), TrustedModule.inProcess(KEY))
                    .run(List.of(row))
                    .get(0)))
        .isEqualTo(15);
  }

  @Test
  void anErrorInTheMiddleOfAStepEndsTheRun() {
    List<byte[]> exhausting =
        new AbstractList<>() {
          @Override
          public byte[] get(int index) {
            throw new OutOfMemoryError();
          }

          @Override
          public int size() {
            return 1;
          }
        };
    assertThatThrownBy(
            () ->
                module.answer(
                    ProgramFile.read(ladder).conversionData(),
                    List.of(new Call(input.header().ticket(), 0, 0, exhausting))))
        .isInstanceOf(OutOfMemoryError.class);
    for (byte[] shown : input.ciphertexts()) {
      assertThat(ask(input, 0, 0, shown)).isEqualTo(Reply.REFUSED);
    }
    assertThat(ask(input, 1, 0, input.ciphertexts().get(0))).isEqualTo(Reply.REFUSED);
  }

  @Test
  void rowsShareTheirRoundTrips() {
    List<Integer> sizes = new ArrayList<>();
    Oracle counting =
        (data, calls) -> {
          sizes.add(calls.size());
          return module.answer(data, calls);
        };
    List<Arguments> rows =
        IntStream.range(0, 20)
            .mapToObj(at -> Arguments.read(client.encrypt(new int[] {at}, 9)))
            .toList();
    List<Outcome> results =
        new Runner(ProgramFile.read(ladder), ProgramFile.read(ladder).load(), null, counting)
            .run(rows);
    assertThat(sizes).containsExactly(20, 20, 9);
    IntStream.range(0, 20)
        .forEach(
            at ->
                assertThat(client.open(rows.get(at).header().id(), results.get(at).toBytes()))
                    .isEqualTo(at > 10 ? at : 0));
  }
}
