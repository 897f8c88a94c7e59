package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.common.store.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.InvalidInputException;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only a store with an endpoint of its own on loopback sends anything here. */
class S3aSettingsTest {
  static final Trust JDK = new Trust(null);
  static final String KEYS = "access.key=their-id secret.key=their-secret ";
  static final String PROVIDER = "aws.credentials.provider=";
  static final String SIMPLE = "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider";

  @AutoClose final ScriptedServer s3 = new ScriptedServer().gives(reply(204, ""));

  static S3aSettings session(String pairs) {
    return new S3aSettings(
        Stream.of(pairs.split(" ", 0))
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }

  /** Returns the credential and scope that a request was signed with. */
  String signer(String pairs) {
    new Stores(s3.url(), null, JDK, session(pairs))
        .at(Location.parse("s3a://my.lake/t"))
        .delete("x");
    return s3.lastHeader("Authorization");
  }

  String signerAtTheSameEndpoint(String pairs) {
    return signer("endpoint=" + s3.url() + "/ " + pairs);
  }

  @ParameterizedTest
  @CsvSource({
    "endpoint=minio:9000 path.style.access=true, https://minio:9000, , true",
    "endpoint=minio:9000 connection.ssl.enabled=false, http://minio:9000, , false",
    "endpoint=http://minio endpoint.region=north, http://minio, north, false",
    "endpoint=s3.amazonaws.com endpoint.region=eu-west-1, , eu-west-1, false",
    "endpoint=a bucket.my.lake.endpoint=b bucket.my.endpoint=c, https://b, , false",
    "endpoint=a bucket.my.lake.endpoint= bucket.my.lake.endpoint.region=south, , south, false",
    "path.style.access=true bucket.other.path.style.access=false, , , true",
  })
  void aBucketIsWhereS3aWouldLookForIt(String pairs, URI url, String region, boolean pathStyle) {
    assertThat(
            new Stores(null, null, new Trust("keeper.pem"), session(pairs)).endpointOf("my.lake"))
        .isEqualTo(new S3Endpoint(url, region, pathStyle, JDK));
  }

  @ParameterizedTest
  @CsvSource({
    "s3.eu-west-2.amazonaws.com, eu-west-2",
    "s3-us-gov-west-1.amazonaws.com, us-gov-west-1",
    "bucket.vpce-1a-2b.s3.ap-south-1.vpce.amazonaws.com, ap-south-1",
    "minio, us-east-1",
  })
  void theRegionOfAnEndpointOfAwsIsInItsName(String host, String region) {
    S3Endpoint endpoint = new Stores(null, null, JDK, session("endpoint=" + host)).endpointOf("b");
    assertThat(endpoint.client().serviceClientConfiguration().region().id()).isEqualTo(region);
  }

  @Test
  void theHomesOwnSettingsWin() {
    S3aSettings session = session("endpoint=theirs endpoint.region=north");
    assertThat(new Stores(null, "south", JDK, session).endpointOf("b"))
        .isEqualTo(new S3Endpoint(URI.create("https://theirs"), "south", false, JDK));
    assertThat(new Stores("https://ours", null, JDK, session).endpointOf("b"))
        .isEqualTo(new S3Endpoint(URI.create("https://ours"), null, true, JDK));
  }

  @Test
  void credentialsGoOnlyToTheEndpointThatTheyAreFor() {
    assertThat(signerAtTheSameEndpoint(KEYS)).contains("their-id");
    assertThat(signer(KEYS + "endpoint=theirs session.token=t")).doesNotContain("their-id");
    assertThat(signer(KEYS + PROVIDER + "com.example.Vault")).doesNotContain("their-id");
    assertThat(s3.requests).noneMatch(sent -> sent.headers().containsKey("X-Amz-Security-Token"));
  }

  @Test
  void keysAndTokensAreChosenAsS3aChoosesThem() {
    assertThat(signerAtTheSameEndpoint(KEYS + "bucket.my.lake.access.key=its-id session.token=t"))
        .contains("its-id");
    assertThat(s3.lastHeader("X-Amz-Security-Token")).isEqualTo("t");
    assertThat(
            signerAtTheSameEndpoint(
                KEYS + "session.token=t " + PROVIDER + SIMPLE + ",com.example.Vault"))
        .contains("their-id");
    assertThat(s3.lastHeader("X-Amz-Security-Token")).isNull();
    String environment = "com.amazonaws.auth.EnvironmentVariableCredentialsProvider,";
    assertThat(signerAtTheSameEndpoint(KEYS + PROVIDER + environment + SIMPLE))
        .contains(System.getenv("AWS_ACCESS_KEY_ID"));
    assertThat(
            signerAtTheSameEndpoint(
                KEYS + PROVIDER + "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({
    KEYS + PROVIDER + "org.apache.hadoop.fs.s3a.auth.AssumedRoleCredentialProvider, AssumedRole",
    KEYS + PROVIDER + "com.example.SimpleAWSCredentialsProvider, com.example",
    PROVIDER + SIMPLE + ", are not set",
    "secret.key=their-secret, only one of",
    "security.credential.provider.path=jceks://file/keys, credential store",
    KEYS + "delegation.token.binding=Session, delegation tokens",
  })
  void anIdentityThatCannotBeHadIsNotReplacedByAnother(String pairs, String cause) {
    assertThatThrownBy(() -> signerAtTheSameEndpoint(pairs))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(cause, "s3.hadoop=ignore")
        .hasMessageNotContaining("their-secret");
    assertThat(s3.requests).isEmpty();
  }

  @Test
  void itCarriesOnlyWhatItFollowsAndPrintsNothing() {
    S3aSettings session = session(KEYS + "encryption.key=other bucket.b.proxy.password=other");
    assertThat(session.values()).containsOnlyKeys("access.key", "secret.key");
    assertThat(new Stores(null, null, JDK, session).toString()).doesNotContain("their");
  }
}
