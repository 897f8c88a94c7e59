package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.common.store.ScriptedServer.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SDK finds its login in the home directory, so the store runs in a process of its own. */
class SsoProfileTest {
  public static void main(String[] arguments) {
    new Stores(arguments[0], null, new Trust(null)).at(Location.parse("s3://bucket")).delete("x");
  }

  @Test
  void anExpiredLoginIsRenewedAndTradedForARole(@TempDir Path home) throws Exception {
    Path cache = Files.createDirectories(home.resolve(".aws/sso/cache"));
    Files.writeString(
        home.resolve(".aws/config"),
        """
        [default]
        sso_session = work
        sso_account_id = 111122223333
        sso_role_name = Analyst
        [sso-session work]
        sso_region = us-east-1
        sso_start_url = https://login.invalid/start
        """);
    byte[] name = MessageDigest.getInstance("SHA-1").digest("work".getBytes(UTF_8));
    Files.writeString(
        cache.resolve(HexFormat.of().formatHex(name) + ".json"),
        """
        {"accessToken": "old", "expiresAt": "2020-01-01T00:00:00Z", "refreshToken": "r",
         "region": "us-east-1", "startUrl": "https://login.invalid/start",
         "clientId": "c", "clientSecret": "s", "registrationExpiresAt": "2999-01-01T00:00:00Z"}
        """);
    try (ScriptedServer aws = new ScriptedServer()) {
      aws.gives(
          reply(200, "{\"accessToken\": \"new\", \"expiresIn\": 28800}"),
          reply(
              200,
              """
              {"roleCredentials": {"accessKeyId": "role-id", "secretAccessKey": "s",
               "sessionToken": "t", "expiration": 32000000000000}}
              """),
          reply(204, ""));
      // With an empty hosts file the process can resolve no name, and so cannot reach AWS.
      ProcessBuilder command =
          new ProcessBuilder(
              Path.of(System.getProperty("java.home"), "bin", "java").toString(),
              "-XX:TieredStopAtLevel=1",
              "-Djdk.net.hosts.file=" + Files.createFile(home.resolve("hosts")),
              "-cp",
              System.getProperty("java.class.path"),
              SsoProfileTest.class.getName(),
              aws.url());
      command.environment().clear();
      command
          .environment()
          .putAll(
              Map.of(
                  "HOME", home.toString(),
                  "AWS_ENDPOINT_URL", aws.url(),
                  "AWS_EC2_METADATA_DISABLED", "true"));
      Process process = command.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      assertThat(aws.targets()).hasSize(3).startsWith("/token").endsWith("/bucket/x");
      assertThat(aws.lastHeader("Authorization")).contains("role-id");
    }
  }
}
