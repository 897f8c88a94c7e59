package io.authcsher.lake.internal.scheme.shares;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.scheme.keys.Generation;
import io.authcsher.lake.internal.scheme.keys.TableKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The vectors come from another implementation of the format's page. */
class VectorsTest {
  record Derivation(String key, List<String> labels, String derived) {}

  record Share(long value, int bits, String mask, String share) {}

  record Digit(
      String mask,
      String mac,
      UUID table,
      UUID file,
      int stripe,
      int column,
      int digit,
      int epoch,
      int depth,
      int lanes,
      int bits,
      long[] values,
      long[][] rows) {}

  record Vectors(List<Derivation> derivations, List<Share> shares, List<Digit> stripes) {}

  static Vectors vectors;

  @BeforeAll
  static void read() throws IOException {
    vectors =
        new Gson()
            .fromJson(Files.readString(Path.of("../../compatibility/vectors.json")), Vectors.class);
  }

  static Secret key(String hex) {
    return new Secret(HexFormat.of().parseHex(hex));
  }

  @Test
  void keysDerive() {
    assertThat(vectors.derivations())
        .isNotEmpty()
        .allSatisfy(
            given ->
                assertThat(key(given.key()).derive(given.labels().toArray()).bytes())
                    .isEqualTo(key(given.derived()).bytes()));
  }

  @Test
  void valuesShare() {
    assertThat(vectors.shares())
        .isNotEmpty()
        .allSatisfy(
            given ->
                assertThat(
                        Sharing.share(
                            given.value(), Long.parseUnsignedLong(given.mask()), given.bits()))
                    .hasToString(given.share()));
  }

  @Test
  void stripesGetTheirSharesAndTags() {
    assertThat(vectors.stripes())
        .isNotEmpty()
        .allSatisfy(given -> assertThat(rowsOf(given)).isDeepEqualTo(given.rows()));
  }

  private static long[][] rowsOf(Digit given) {
    TableKeys table =
        new Generation(0, key(given.mask()), key(given.mac()), Secret.generate())
            .forTable(given.table());
    Stripe stripe =
        new Stripe(given.stripe(), 0, given.values().length, given.depth(), given.lanes());
    StripeKeys keys =
        new StripeKeys(table, given.file(), given.epoch(), stripe, given.column(), given.digit());
    long[][] rows = new long[stripe.rows()][];
    new StripeSharer(keys, stripe, given.bits())
        .share(
            Arrays.stream(given.values()).mapToInt(value -> (int) value).toArray(),
            (row, shares) -> rows[row] = shares);
    return rows;
  }
}
