package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditCommandTest {
  @Test
  void fromAFileToAVerifiedSumWithNoOtherKeys(@TempDir Path folder) throws IOException {
    Cli owner = new Cli(folder);
    Cli stranger = new Cli(folder.resolve("elsewhere"));
    String key = folder.resolve("owner.pub").toString();
    String pay = folder.resolve("pay").toString();
    String receipt = folder.resolve("pay.receipt").toString();
    String csv =
        Files.writeString(folder.resolve("pay.csv"), "team,pay\nred,10.50\n=blue,2\nred,-0.25\n")
            .toString();

    assertThat(owner.run("audit", "put", csv, pay).err()).contains("authcsher audit init");
    assertThat(owner.run("audit", "init", key, "--bits", "2048").out()).matches("[0-9a-f]{64}\n");
    assertThat(owner.run("audit", "put", csv, pay).err()).contains("Name it in 'clear'");
    String id = owner.run("audit", "put", csv, pay, "--clear", "team").out().strip();
    assertThat(stranger.run("audit", "sum", pay, receipt, "--group-by", "team").status()).isZero();
    assertThat(stranger.run("audit", "sum", pay, receipt).err()).contains("exists");

    Cli.Result verified =
        stranger.run(
            "audit",
            "verify",
            pay,
            receipt,
            "--group-by",
            "team",
            "--public-key",
            key,
            "--id",
            id,
            "--format",
            "csv");
    assertThat(verified.out()).isEqualTo("team,count(*)\n'=blue,1\nred,2\n");
    assertThat(verified.err()).contains(id);
    assertThat(
            owner.run("audit", "open", pay, receipt, "--group-by", "team", "--format", "csv").out())
        .isEqualTo("team,count(*),sum(pay)\n'=blue,1,2.00\nred,2,10.25\n");
    assertThat(stranger.run("audit", "verify", pay, receipt, "--public-key", key).err())
        .contains("--id");
    assertThat(
            stranger.run("audit", "verify", pay, receipt, "--public-key", key, "--id", id).status())
        .isEqualTo(ExitStatus.FAILED_CHECK);
    assertThat(stranger.run("audit", "verify", pay, csv, "--public-key", key).err())
        .contains("Expected a valid receipt");
    assertThat(owner.run("init").status()).isZero();
  }
}
