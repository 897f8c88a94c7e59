package io.authcsher.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.authcsher.cli.common.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoolCommandTest {
  @TempDir Path folder;
  int searches;

  Cli.Result run(String party, String line) {
    return new Cli(folder.resolve(party))
        .run(("pool " + line).replace("@", folder + "/").split(" "));
  }

  Cli.Result answer(String party, String query) {
    int search = searches++;
    assertThat(run(party, "ask @pool @" + search + ".request " + query).err()).isEmpty();
    assertThat(
            run("server", "search @pool @%s.request @%s.response".formatted(search, search)).err())
        .isEmpty();
    return run(party, "open @" + search + ".response --format csv");
  }

  @Test
  void sumsOfEachRequestersOwnRecords() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "ward;Dose\nred;10,5\n\nblue;2\n");
    Files.writeString(folder.resolve("b.jsonl"), "{\"dose\": 7}\n");
    Files.writeString(folder.resolve("gap.csv"), "ward,dose\nred,1\nblue,\n");
    assertThat(run("server", "create @pool --column dose=0..lots").err())
        .contains("dose=0.0..12.5");
    run("server", "create @pool --column dose=0.0..12.5");
    assertThat(run("north", "ask @pool @none --sum").err()).contains("authcsher pool init");
    run("north", "init @north.pub --pool @pool");
    run("south", "init @south.pub --pool @pool");

    assertThat(run("clinic", "contribute @gap.csv @pool --public-key @north.pub").err())
        .contains("Record 2", "missing");
    Files.writeString(folder.resolve("unit.csv"), "dose\n1\n2 mg\n");
    assertThat(run("clinic", "contribute @unit.csv @pool --public-key @north.pub").err())
        .contains("Line 3", "not a number");
    assertThat(run("clinic", "contribute @a.csv @pool --public-key @north.pub").out())
        .hasLineCount(2);
    String foreign =
        run("clinic", "contribute @b.jsonl @pool --public-key @south.pub").out().strip();

    assertThat(answer("north", "--sum").out()).isEqualTo("count(*),sum(dose)\n2,12.5\n");
    assertThat(answer("south", "--sum --scenario key_per_request").out())
        .isEqualTo("count(*),sum(dose)\n1,7.0\n");
    assertThat(run("north", "open @1.response").status()).isEqualTo(ExitStatus.FAILED_CHECK);
    assertThat(answer("north", "--sum --scenario detect").err()).contains("another requester");
    assertThat(run("clinic", "withdraw @pool " + foreign).status()).isZero();
    assertThat(run("clinic", "withdraw @pool " + foreign).status()).isEqualTo(ExitStatus.BAD_INPUT);
    assertThat(answer("north", "--sum --scenario detect").out()).contains("2,12.5");
  }

  @Test
  void templatesThatLookLikeNumbersStayTemplates() throws IOException {
    Files.writeString(folder.resolve("staff.csv"), "template\n0010\n1e03\n0xFFFF\n\n");
    Files.writeString(folder.resolve("scan.csv"), "template\n0011\n");
    Files.writeString(folder.resolve("bare.csv"), "abcd\nffff\n");
    run("server", "create @pool --template-bits 16 --record-keys");
    run("door", "init @door.pub --pool @pool");

    assertThat(run("office", "contribute @bare.csv @pool --public-key @door.pub").err())
        .contains("'template'");
    List<String> ids =
        run("office", "contribute @staff.csv @pool --public-key @door.pub").out().lines().toList();

    assertThat(answer("door", "--template @scan.csv --scenario key_per_record").out())
        .isEqualTo("distance,record\n1,%s\n6,%s\n14,%s\n".formatted(ids.toArray()));
    assertThat(answer("door", "--template @scan.csv --threshold 1").out())
        .isEqualTo("matched,record\ntrue,\n");
    assertThat(run("door", "ask @pool @many --template @staff.csv").err())
        .contains("has 3 templates");
  }
}
