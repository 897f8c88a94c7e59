package io.authcsher.fuzz;

import static io.authcsher.fuzz.Fuzzing.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.protocol.asking.DriverMessages;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryFailure;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.ResultArchive;
import io.authcsher.lake.internal.protocol.asking.Submission;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Fuzzes what goes between an application, the query service and its driver. The service also
 * stores the first two.
 */
class QueryServiceFuzzTest {
  /** A codec's callers replace whatever it throws with a message of their own. */
  private static final List<Class<?>> MALFORMED = List.of(RuntimeException.class);

  private static final Submission QUERY =
      new Submission(
          new UUID(0, 1), "SELECT 1", Map.of("epsilon", "0.5", "personRecords", "2"), false);
  private static final List<QueryStatus> STATUSES =
      List.of(
          QueryStatus.failed(QueryFailure.Kind.DENIED, "The budget is spent.\nAsk for more."),
          QueryStatus.running(1, 2),
          QueryStatus.explained("One sum."));
  private static final List<GrantedTable> TABLES =
      List.of(
          new GrantedTable(
              "visits",
              List.of(new GrantedTable.Column("cost", "INT", true)),
              List.of(new GrantedTable.Terms("north", "private", new BigDecimal("0.5")))));

  @TempDir static Path folder;

  @FuzzTarget
  void submission(byte[] input) {
    check(
        input,
        MALFORMED,
        damage -> {
          Submission query = damaged(Submission.CODEC, QUERY, damage);
          assertThatNoException()
              .isThrownBy(() -> query.options().values().forEach(BigDecimal::new));
          // The application's text must stay within one line of the driver's input.
          DriverMessages.Order order =
              new DriverMessages.Order(
                  query.id(), new DriverMessages.Work("ann", query, query.id(), "runs"));
          assertThat(Json.write(order).lines())
              .singleElement()
              .satisfies(
                  line -> assertThat(Json.read(line, DriverMessages.Order.class)).isEqualTo(order));
        });
  }

  @FuzzTarget
  void status(byte[] input) {
    check(
        input,
        MALFORMED,
        damage -> {
          QueryStatus status = damaged(QueryStatus.CODEC, damage.pick(STATUSES), damage);
          DriverMessages.Report report = new DriverMessages.Report(QUERY.id(), status, false);
          assertThat(Json.read(Json.write(report), DriverMessages.Report.class)).isEqualTo(report);
          if (status.failure() != null) {
            assertThat(status.failure().toException().getMessage())
                .doesNotContainPattern("[\\p{Cc}&&[^\n]]");
          }
        });
  }

  @FuzzTarget
  void tables(byte[] input) {
    check(
        input,
        MALFORMED,
        damage ->
            damaged(GrantedTable.LIST, TABLES, damage).stream()
                .flatMap(table -> table.terms().stream())
                .map(GrantedTable.Terms::budgetLeft)
                .filter(Objects::nonNull)
                .forEach(left -> assertThat(left.toPlainString()).hasSizeLessThan(1 << 16)));
  }

  @FuzzTarget
  void download(byte[] input) {
    check(
        input,
        // A caller takes an IOException for a reply that broke off, and asks again.
        List.of(AuthCsherException.class, UncheckedIOException.class),
        damage -> {
          Path copy = folder.resolve("copy");
          byte[] archive =
              damage.bytes(
                  archiveOf(
                      damage.text("result.sealed"),
                      damage.below(16) == 15 ? damage.edited(4, size -> 2 << 20) : 4));
          try {
            ResultArchive.unpack(new ByteArrayInputStream(archive), copy);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          } finally {
            assertThat(folder.toFile().list()).containsOnly("copy");
            assertThat(PathUtils.sizeOfDirectory(copy)).isLessThan(1 << 20);
            PathUtils.deleteDirectory(copy);
          }
        });
  }

  @Test
  void aSmallDownloadCannotFillTheDisk(@TempDir Path copy) throws IOException {
    InputStream bomb = new ByteArrayInputStream(archiveOf("result.sealed", 2 << 20));
    assertThatThrownBy(() -> ResultArchive.unpack(bomb, copy))
        .isInstanceOf(IntegrityException.class);
    assertThat(PathUtils.sizeOfDirectory(copy)).isLessThan(1 << 20);
  }

  /** Checks that whatever a codec accepts, it writes and reads again as the same. */
  private static <T> T damaged(Codec<T> codec, T valid, Damage damage) {
    T read = codec.fromBytes(damage.json(codec.toText(valid)).getBytes(UTF_8));
    assertThatNoException()
        .isThrownBy(() -> assertThat(codec.fromText(codec.toText(read))).isEqualTo(read));
    return read;
  }

  private static byte[] archiveOf(String name, int zeros) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream archive = new ZipOutputStream(bytes, ISO_8859_1)) {
      archive.putNextEntry(new ZipEntry(new String(name.getBytes(UTF_8), ISO_8859_1)));
      archive.write(new byte[zeros]);
    }
    return bytes.toByteArray();
  }
}
