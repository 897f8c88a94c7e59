package io.authcsher.lake.internal.common.codec;

import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.DOUBLE;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.listWithNulls;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static io.authcsher.lake.internal.common.codec.Codecs.mapByInt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.table.file.DigitId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  private static final String AWKWARD = "\"\\/[]{},: \n\0<=n0\u00e9\u2028";

  @Test
  void anyTextIsWrittenAsGsonWritesItAndReadsBack() {
    Codec<Map<String, List<String>>> codec = map(listWithNulls(TEXT));
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Map<String, List<String>> value = new LinkedHashMap<>();
      for (int fields = random.nextInt(4); fields > 0; fields--) {
        List<String> texts = new ArrayList<>();
        for (int left = random.nextInt(4); left > 0; left--) {
          texts.add(random.nextInt(5) == 0 ? null : awkwardText(random));
        }
        value.put(awkwardText(random), texts);
      }
      assertThat(codec.toText(value)).isEqualTo(Json.write(value));
      assertThat(codec.fromText(codec.toText(value))).containsExactlyEntriesOf(value);
      assertThat(codec.fromText(new GsonBuilder().setPrettyPrinting().create().toJson(value)))
          .containsExactlyEntriesOf(value);
    }
  }

  @Test
  void fieldsComeInAnyOrderAndUnknownOnesAreIgnored() {
    String json = " { \"digit\" : -1 , \"later\": [{\"column\": \"}\"}, null], \"column\":7}\n";
    assertThat(DigitId.CODEC.fromText(json)).isEqualTo(new DigitId(7, -1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "null",
        "[1,2]",
        "{'column':1}",
        "{'column':1,'digit':null}",
        "{'column':1,'digit':'2'}",
        "{'column':1,'digit':2.5}",
        "{'column':1,'digit':2147483648}",
        "{'column':1,'digit':2,'digit':3}",
        "{'column':1,'digit':2,}",
        "{'column':1 'digit':2}",
        "{'column':1,'digit':2",
        "{'column':1,'digit':2} {}",
      })
  void aMalformedHeaderIsDamageWithoutACause(String json) {
    assertDamaged(DigitId.CODEC, json.replace('\'', '"'));
  }

  @Test
  void aHeaderCanBeKeptAsATreeAndReadLater() {
    Codec<JsonElement> tree = Codec.of(json -> json, json -> json);
    DigitId id = new DigitId(7, -1);
    byte[] message = Format.RECORD.encode(tree, DigitId.CODEC.write(id));
    assertThat(message).isEqualTo(Format.RECORD.encode(DigitId.CODEC, id));
    assertThat(DigitId.CODEC.read(Format.RECORD.decode(message, tree).header())).isEqualTo(id);
  }

  @Test
  void valuesThatNoWriterGivesAreDamage() {
    assertDamaged(DOUBLE, "1e999");
    assertDamaged(DECIMAL, "1e100000000");
    assertDamaged(list(TEXT), "[null]");
    assertDamaged(TEXT, "\"\n\"");
    assertDamaged(mapByInt(INT), "{\"1\":1,\"01\":2}");
    assertDamaged(PublicCodecs.VALUE_TYPE, "{\"kind\":\"int\",\"precision\":0,\"scale\":0}");
    assertDamaged(
        INT.inField("0"),
        IntStream.range(0, 1000).mapToObj("\"%s\":0"::formatted).collect(joining(",", "{", "}")));
  }

  @ParameterizedTest
  @EnumSource
  void everyKindOfColumnReadsBack(ValueType.Kind kind) {
    ValueType type = kind == ValueType.Kind.DECIMAL ? ValueType.decimal(18, 2) : ValueType.of(kind);
    assertThat(PublicCodecs.VALUE_TYPE.fromText(PublicCodecs.VALUE_TYPE.toText(type)))
        .isEqualTo(type);
  }

  @ParameterizedTest
  @EnumSource
  void aFormatReadsEveryVersionUpToItsOwnAndNoOther(Format format) {
    byte[] message = format.encode(INT, 5);
    int at = Format.PREFIX_BYTES - 1;
    int current = message[at];
    for (int version = 1; version <= current; version++) {
      message[at] = (byte) version;
      Format.Message<Integer> read =
          format.decode(message, written -> INT.as(number -> number + written, number -> number));
      assertThat(read.version()).isEqualTo(version);
      assertThat(read.header()).isEqualTo(5 + version);
    }
    for (int version : new int[] {0, current + 1, 255}) {
      message[at] = (byte) version;
      assertThatThrownBy(() -> format.decode(message, INT))
          .isInstanceOf(IntegrityException.class)
          .hasMessageContaining("format version " + version);
    }
  }

  private static String awkwardText(Random random) {
    return random
        .ints(random.nextInt(6), 0, AWKWARD.length())
        .mapToObj(at -> AWKWARD.substring(at, at + 1))
        .collect(joining());
  }

  private static void assertDamaged(Codec<?> codec, String json) {
    assertThatThrownBy(() -> Format.RECORD.readJson(json.getBytes(UTF_8), codec))
        .isInstanceOf(IntegrityException.class)
        .hasMessage(Format.RECORD.damaged().getMessage())
        .hasNoCause();
  }
}
