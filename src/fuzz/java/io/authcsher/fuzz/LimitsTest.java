package io.authcsher.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.he.MalformedDataException;
import io.authcsher.he.PublicKey;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.authority.Operation;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.consumer.ReadOptions;
import io.authcsher.lake.internal.protocol.wire.PassRequest;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Encoding;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.encoding.Values;
import io.authcsher.lake.internal.table.file.DigitId;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Input past a limit is refused before its size is spent, which allocation shows without a clock.
 */
class LimitsTest {
  private static final int MEGABYTE = 1 << 20;
  private static final int MAX_PARTS = 1 << 16;

  @Test
  void jsonNestedTooDeep() {
    String deep = "{\"unknown\":" + "[".repeat(MEGABYTE) + "]".repeat(MEGABYTE) + "}";
    Operation operation =
        Operation.ALL.stream()
            .filter(each -> each.name().equals("ownGrants"))
            .findAny()
            .orElseThrow();
    assertThat(operation.readRequest("{\"unknown\":[[]]}")).isEmpty();
    assertRefusedWithin(MEGABYTE, InvalidInputException.class, () -> operation.readRequest(deep));

    byte[] message = new Frames(Format.RECORD.prefix(), deep, List.of()).toBytes();
    assertRefusedWithin(
        3 * message.length,
        IntegrityException.class,
        () -> Format.RECORD.decode(message, DigitId.CODEC));
  }

  @ParameterizedTest
  @ValueSource(ints = {1 << 30, Integer.MAX_VALUE, -1})
  void aPartLongerThanItsMessage(int length) {
    byte[] message =
        ByteBuffer.allocate(64).put(Format.PASS_REQUEST.prefix()).putInt(length).array();
    assertRefusedWithin(MEGABYTE, InvalidInputException.class, () -> PassRequest.read(message));
  }

  @Test
  void anUnknownFieldIsNotKeptInMemory() {
    String header = "{\"unknown\":[" + "{},".repeat(MEGABYTE) + "{}]}";
    byte[] message = new Frames(Format.RECORD.prefix(), header, List.of()).toBytes();
    assertRefusedWithin(
        3 * message.length,
        IntegrityException.class,
        () -> Format.RECORD.decode(message, DigitId.CODEC));
  }

  @Test
  void tooManyParts() {
    assertThat(Format.RECORD.decode(withEmptyParts(MAX_PARTS), DigitId.CODEC).parts())
        .hasSize(MAX_PARTS);
    for (int parts : new int[] {MAX_PARTS + 1, 64 * MAX_PARTS}) {
      byte[] message = withEmptyParts(parts);
      assertRefusedWithin(
          4 * MEGABYTE,
          IntegrityException.class,
          () -> Format.RECORD.decode(message, DigitId.CODEC));
    }
  }

  @Test
  void anOversizedNumber() {
    for (String number : List.of("1e100000000", "1e-100000000", "9".repeat(MEGABYTE))) {
      Map<String, String> options = Map.of("precision", number);
      assertRefusedWithin(MEGABYTE, InvalidInputException.class, () -> ReadOptions.parse(options));
      assertRefusedWithin(
          MEGABYTE,
          NumberFormatException.class,
          () -> Values.fromText(ValueType.decimal(38, 2), number));
    }
    Declaration bounds =
        new Declaration(
            new Field("x", ValueType.LONG), "0..1e100000000", null, false, null, ZoneOffset.UTC);
    assertRefusedWithin(
        MEGABYTE, InvalidInputException.class, () -> bounds.fit(null, Profile.EMPTY, false, null));
  }

  @Test
  void anEncodingWiderThanAnyType() {
    String header =
        "{\"scale\":0,\"min\":0,\"max\":%s,\"nullable\":false,\"indicators\":0}"
            .formatted(BigInteger.TWO.pow(320));
    byte[] message = new Frames(Format.COMMIT.prefix(), header, List.of()).toBytes();
    assertRefusedWithin(
        MEGABYTE, IntegrityException.class, () -> Format.COMMIT.decode(message, Encoding.CODEC));
  }

  @Test
  void anOversizedName() {
    String name = "/" + "a/".repeat(4 * MEGABYTE) + "a";
    assertRefusedWithin(MEGABYTE, InvalidInputException.class, () -> new Location(name));
    assertRefusedWithin(MEGABYTE, InvalidInputException.class, () -> Names.require(name));
    assertThat(Names.isValid("a".repeat(63))).isTrue();
    assertThat(Names.isValid("a".repeat(64))).isFalse();
  }

  @Test
  void aHeaderAloneMakesNoContext() {
    byte[] header =
        ByteBuffer.allocate(48).put("ACPK".getBytes(UTF_8)).put(new byte[] {1, 16, 34}).array();
    assertThatThrownBy(() -> PublicKey.read(header))
        .isInstanceOf(MalformedDataException.class)
        .hasMessageContaining("too small");
  }

  private static byte[] withEmptyParts(int count) {
    byte[] start = Format.RECORD.encode(DigitId.CODEC, new DigitId(0, 0));
    return Arrays.copyOf(start, start.length + count * Integer.BYTES);
  }

  private static void assertRefusedWithin(int bytes, Class<?> refusal, ThrowingCallable parse) {
    Runnable refused = () -> assertThatThrownBy(parse).isInstanceOf(refusal);
    // The first run loads the classes, which allocates too.
    refused.run();
    assertThat(Fuzzing.allocatedBy(refused)).isLessThan(bytes);
  }
}
