package io.authcsher.audit;

import static io.authcsher.audit.AuditDatasetTest.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.ValueType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store tries to pass off another of the owner's datasets that has the same name. */
class BindingTest {
  private static final AuditQuery QUERY = AuditQuery.TOTAL;

  @TempDir Path folder;

  AuditDataset at(String year, String home) {
    return AuditDataset.at(
        folder.resolve(year + "/pay").toString(), folder.resolve(home), Map.of());
  }

  UUID write(String year, String home) {
    return at(year, home)
        .write(
            KEY,
            List.of(new Field("pay", ValueType.LONG)),
            Map.of(),
            List.<Object[]>of(new Object[] {1L}));
  }

  @Test
  void lastYearsDatasetPassesForNobody() throws IOException {
    UUID lastYears = write("2025", "owner");
    UUID thisYears = write("2026", "owner");
    Files.move(folder.resolve("2026"), folder.resolve("hidden"));
    Files.move(folder.resolve("2025"), folder.resolve("2026"));
    Receipt receipt = at("2026", "server").sum(QUERY);

    assertThatThrownBy(() -> at("2026", "owner").open(KEY, QUERY, receipt))
        .isInstanceOf(IntegrityException.class)
        .hasMessageContaining("another dataset of that name");
    AuditDataset auditors = at("2026", "auditor");
    assertThatThrownBy(() -> auditors.verify(KEY.publicKey(), QUERY, receipt))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("--id");
    assertThatThrownBy(() -> auditors.withId(thisYears).verify(KEY.publicKey(), QUERY, receipt))
        .hasMessageContaining("another dataset of that name");
    assertThat(at("2026", "owner").withId(lastYears).open(KEY, QUERY, receipt).dataset())
        .isEqualTo(lastYears);
  }

  @Test
  void theOwnerExpectsWhatWasLastWrittenToAPlace() throws IOException {
    write("2026", "owner");
    Files.move(folder.resolve("2026"), folder.resolve("withdrawn"));
    UUID corrected = write("2026", "owner");
    AuditDataset pay = at("2026", "owner");

    assertThat(pay.open(KEY, QUERY, pay.sum(QUERY)).dataset()).isEqualTo(corrected);
  }

  @Test
  void aHomeThatCannotBeWrittenLosesNoDataset() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("owner")).resolve("audit"), "no folder");
    UUID id = write("2026", "owner");
    AuditDataset pay = at("2026", "owner").withId(id);

    assertThat(pay.open(KEY, QUERY, pay.sum(QUERY)).dataset()).isEqualTo(id);
  }
}
