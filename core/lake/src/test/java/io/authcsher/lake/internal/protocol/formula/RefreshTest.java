package io.authcsher.lake.internal.protocol.formula;

import static io.authcsher.lake.TestLake.record;
import static io.authcsher.lake.TestLake.records;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.authcsher.he.Ciphertext;
import io.authcsher.he.OpenFheFormat;
import io.authcsher.lake.Answer;
import io.authcsher.lake.Application;
import io.authcsher.lake.CheatingKeeper;
import io.authcsher.lake.Consumer;
import io.authcsher.lake.Encrypted;
import io.authcsher.lake.Field;
import io.authcsher.lake.OpenFheBlock;
import io.authcsher.lake.RejectedException;
import io.authcsher.lake.TestLake;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.api.EncryptedValue;
import io.authcsher.lake.internal.protocol.value.BlockValue;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RefreshTest {
  TestLake lake;
  Consumer consumer;

  @BeforeEach
  void write(@TempDir Path folder) {
    lake = new TestLake(folder);
    lake.append(
        List.of(new Field("x", ValueType.DOUBLE)),
        records(100, i -> record(i / 25.0 - 2)),
        "batched=false",
        "bounds.x=-2..2");
    consumer = lake.home.consumer();
  }

  @Test
  void bootstrappingNeedsItsOwnKey() {
    assertThatThrownBy(() -> lake.blocks(List.of("x"), "bootstrap=true"))
        .hasMessageContaining("--bootstrap");
    assertThatThrownBy(() -> consumer.refresh(lake.blocks(List.of("x")).get(0).encrypted("x")))
        .hasMessageContaining("option 'bootstrap'");
  }

  @Tag("slow")
  @Test
  void aVerifiedValueGoesPastItsDepth() {
    lake.home.addBootstrappingKey("default");
    Encrypted x = lake.blocks(List.of("x"), "bootstrap=true", "depth=1").get(0).encrypted("x");
    Encrypted square = consumer.multiply(x, x);
    assertThatThrownBy(() -> consumer.multiply(square, square)).hasMessageContaining("'depth'");
    Encrypted fresh = consumer.refresh(square);
    Encrypted fourth = consumer.multiply(fresh, fresh);
    Answer eighth = lake.open(consumer.multiply(fourth, fourth));
    assertThat(eighth.errorBound()).isLessThan(0.01);
    assertThat(eighth.values().stream().mapToDouble(Number::doubleValue).toArray())
        .containsExactly(
            IntStream.range(0, 100).mapToDouble(i -> Math.pow(i / 25.0 - 2, 8)).toArray(),
            within(eighth.errorBound()));
  }

  @Test
  void aBlockIsExportedOnlyOnceItsSealsAreAccepted() {
    Application application = lake.home.application("default");
    Encrypted x = lake.blocks(List.of("x")).get(0).encrypted("x");
    OpenFheBlock exported = application.toOpenFhe(x);
    assertThat(exported.values())
        .isEqualTo(
            OpenFheFormat.ciphertext(
                Ciphertext.read(
                    lake.publicKey(),
                    ((BlockValue) EncryptedValue.valueOf(x)).values().ciphertexts().get(0))));
    assertThat(exported.unit()).isEqualTo(2);
    assertThat(exported.slots()).hasSize(100);
    assertThat(application.secretKeyToOpenFhe(x))
        .isEqualTo(OpenFheFormat.secretKey(lake.applicationKeys().secretKey(lake.keyInfo().id())));
    assertThatThrownBy(() -> application.toOpenFhe(consumer.sum(Stream.of(x))))
        .hasMessageContaining("Only approximate blocks");

    Encrypted forged =
        lake.blocks(
                CheatingKeeper.forging(lake, (request, wire) -> wire.get(0).addToSlot(0, 0.1)),
                List.of("x"))
            .get(0)
            .encrypted("x");
    assertThatThrownBy(() -> application.toOpenFhe(forged)).isInstanceOf(RejectedException.class);
  }
}
