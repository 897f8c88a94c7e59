package io.authcsher.lake.internal.protocol.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.authcsher.lake.internal.authority.Caller;
import io.authcsher.lake.internal.authority.Party;
import io.authcsher.lake.internal.authority.Role;
import io.authcsher.lake.internal.common.signing.Signer;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CallerTokenTest {
  static final Signer CALLER = Signer.generate("consumer");
  static final Instant NOW = Instant.ofEpochSecond(1_800_000_000);

  static final String HEADER = "{\"alg\":\"EdDSA\",\"typ\":\"authcsher+jwt\"}";
  static final String CLAIMS =
      "{\"sub\":\"consumer\",\"role\":\"CONSUMER\",\"aud\":\"authcsher-keeper\",\"exp\":1800000300}";

  static final Signer FORMER = Signer.generate("consumer");

  static Optional<String> verify(String token) {
    Party enrolled =
        new Party(
            new Caller(Role.CONSUMER, "consumer"),
            List.of(FORMER.verifyingKey(), CALLER.verifyingKey()),
            List.of(),
            null,
            false);
    return CallerToken.verify(
            token,
            Service.KEEPER,
            (caller, test) ->
                Optional.of(enrolled).filter(party -> party.caller().equals(caller)).filter(test),
            NOW)
        .map(party -> party.caller().name());
  }

  static String issue(Signer signer, Instant now) {
    return CallerToken.issue(Role.CONSUMER, signer, Service.KEEPER, now);
  }

  static String signed(String header, String claims) {
    String text = encode(header.getBytes(UTF_8)) + "." + encode(claims.getBytes(UTF_8));
    return text + "." + encode(CALLER.sign(text.getBytes(UTF_8)));
  }

  static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  @Test
  void aTokenHasTheSpecifiedFormBothWays() {
    assertThat(verify(signed(HEADER, CLAIMS))).contains("consumer");
    String[] issued = issue(CALLER, NOW).split("\\.", -1);
    assertThat(issued[0]).isEqualTo(encode(HEADER.getBytes(UTF_8)));
    String claims = new String(Base64.getUrlDecoder().decode(issued[1]), UTF_8);
    assertThat(JsonParser.parseString(claims)).isEqualTo(JsonParser.parseString(CLAIMS));
    assertThat(claims).containsPattern("\"exp\":1800000300[,}]");
  }

  @Test
  void aGoodSignatureDoesNotExcuseAnotherHeaderOrOddClaims() {
    assertThat(
            List.of(
                signed(HEADER.replace("EdDSA", "HS256"), CLAIMS),
                signed(HEADER.replace("EdDSA", "none"), CLAIMS),
                signed(HEADER.replace("authcsher+jwt", "JWT"), CLAIMS),
                signed(HEADER.replace("}", ",\"kid\":\"mine\"}"), CLAIMS),
                signed(HEADER, CLAIMS.replace("\"exp\"", "\"iat\"")),
                signed(HEADER, CLAIMS.replace("\"sub\"", "\"iss\"")),
                signed(HEADER, CLAIMS.replace("\"aud\"", "\"iss\"")),
                signed(HEADER, CLAIMS.replace("CONSUMER", "consumer")),
                signed(HEADER, CLAIMS.replace("1800000300", "1800000601")),
                signed(HEADER, CLAIMS.replace("1800000300", "1e300")),
                signed(HEADER, CLAIMS.replace("{", "{\"sub\":\"other\",")),
                signed(
                    HEADER, CLAIMS.replace("\"authcsher-keeper\"", "[\"authcsher-keeper\",\"x\"]")),
                signed(HEADER, "{\"a\":" + "[".repeat(5000))))
        .allSatisfy(bad -> assertThat(verify(bad)).isEmpty());
  }

  @Test
  void aTokenLastsFiveMinutesAndMayComeFromAClockThatIsFiveAhead() {
    assertThat(verify(issue(CALLER, NOW.minusSeconds(299)))).isPresent();
    assertThat(verify(issue(CALLER, NOW.minusSeconds(300)))).isEmpty();
    assertThat(verify(issue(CALLER, NOW.plusSeconds(300)))).isPresent();
    assertThat(verify(issue(CALLER, NOW.plusSeconds(301)))).isEmpty();
  }

  @Test
  void onlyACurrentTokenOfAnEnrolledKeyIsAccepted() {
    String token = issue(CALLER, NOW);
    assertThat(verify(token)).contains("consumer");
    assertThat(
            List.of(
                issue(Signer.generate("consumer"), NOW),
                issue(FORMER, NOW),
                issue(new Signer("other", CALLER.key()), NOW),
                CallerToken.issue(Role.KEEPER, CALLER, Service.KEEPER, NOW),
                CallerToken.issue(Role.CONSUMER, CALLER, Service.AUTHORITY, NOW),
                issue(CALLER, NOW.minusSeconds(300)),
                issue(CALLER, NOW.plusSeconds(3600)),
                token.substring(0, token.lastIndexOf('.') + 1),
                token.replaceFirst("\\..*\\.", ".e30."),
                token + "!",
                ""))
        .allSatisfy(bad -> assertThat(verify(bad)).isEmpty());
  }
}
