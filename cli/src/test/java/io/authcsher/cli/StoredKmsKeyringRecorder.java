package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** The script compatibility/record runs this. It stores the keyring under the stand-in for KMS. */
class StoredKmsKeyringRecorder extends StoredKmsKeyringTest {
  @Test
  void record() throws IOException {
    Cli.Result result = new Cli(folder).run("keys", "rewrap", "--kms-key=fixture", endpoint);
    assertThat(result.status()).as(result.err()).isZero();
    PathUtils.copyDirectory(
        folder.resolve("home").resolve(KEYRING),
        Files.createDirectories(FIXTURES.resolve("kms").resolve(KEYRING)));
  }
}
