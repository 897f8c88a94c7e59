package io.authcsher.spark;

import static io.authcsher.spark.LocalSpark.SPARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.authcsher.lake.Home;
import io.authcsher.lake.InvalidInputException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks that queries leave nothing on disk, and that an export needs nothing but its folder. */
@Tag("heavy")
class LeftoversTest {
  private static final long FEW_MEGABYTES = 8 << 20;

  private static Path home;
  private static SparkSession spark;

  @BeforeAll
  static void storeInAHomeOfItsOwn(@TempDir Path folder) {
    home = folder;
    Home.init(home);
    spark = SPARK.newSession();
    spark.conf().set("spark.authcsher.home", home.toString());
    spark
        .range(100)
        .selectExpr("id", "id AS n")
        .write()
        .format("authcsher")
        .option("clear", "id")
        .save("numbers");
  }

  @Test
  void twentyQueriesLeaveNoSealAndNoTemporaryFile() throws IOException {
    // The first query may make a key.
    open("SELECT sum(n) FROM numbers");
    List<Path> inHome = filesIn(home);
    List<Path> ofSpark = scratchFilesOfSpark();
    List<Path> held = openTemporaryFiles();

    for (long last = 1; last < 20; last++) {
      assertThat(open("SELECT sum(n) FROM numbers WHERE id <= " + last))
          .isEqualTo(RowFactory.create(last * (last + 1) / 2));
    }
    assertThatThrownBy(() -> open("SELECT 1 / sum(n) FROM numbers WHERE id = 0"))
        .isInstanceOf(InvalidInputException.class);

    assertThat(filesIn(home.resolve("seals"))).isEmpty();
    // The authority logs each query, and notes that it has.
    assertThat(filesIn(home))
        .filteredOn(
            file -> !home.relativize(file).toString().matches("authority/(queries|charges)/.*"))
        .isSubsetOf(inHome);
    assertThat(openTemporaryFiles()).isSubsetOf(held);
    assertThat(scratchFilesOfSpark()).isSubsetOf(ofSpark);
  }

  @Test
  void aCompiledFrameOpensAgainOnceItsShuffleIsGone() {
    List<Path> before = scratchFilesOfSpark();
    Dataset<Row> compiled = AuthCsher.sql(spark, "SELECT sum(n) FROM numbers");
    for (int time = 0; time < 2; time++) {
      assertThat(Application.only().open(compiled).first()).isEqualTo(RowFactory.create(4950L));
      assertThat(scratchFilesOfSpark()).isSubsetOf(before);
    }
  }

  @Test
  void aSmallExportTakesAFewMegabytesAndOpensWithoutTheSealStore(
      @TempDir Path export, @TempDir Path elsewhere) throws IOException {
    SparkSession consumer = spark.newSession();
    consumer.conf().set("spark.authcsher.home", home.toString());
    Path seals = Files.createDirectory(elsewhere.resolve("seals"));
    consumer.conf().set("spark.authcsher.seals", seals.toString());
    Application.only()
        .export(AuthCsher.sql(consumer, "SELECT sum(n), avg(n) FROM numbers"), export.toString());
    // Only an empty folder can be deleted.
    Files.delete(seals);

    assertThat(Application.only().openExported(consumer, export.toString()).collectAsList())
        .containsExactly(RowFactory.create(4950L, 49.5));
    assertThat(filesIn(export).stream().map(Path::toFile).mapToLong(File::length).sum())
        .isLessThan(FEW_MEGABYTES);
  }

  private static Row open(String sql) {
    return Application.only().open(AuthCsher.sql(spark, sql)).first();
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }

  private static List<Path> scratchFilesOfSpark() {
    List<Path> files = new ArrayList<>();
    SparkEnv.get()
        .blockManager()
        .diskBlockManager()
        .getAllFiles()
        .foreach(file -> files.add(file.toPath()));
    return files;
  }

  /** A temporary file loses its name at once, but takes up space for as long as it is open. */
  private static List<Path> openTemporaryFiles() throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          files.add(Files.readSymbolicLink(descriptor));
        } catch (NoSuchFileException closedMeanwhile) {
          // Another thread has closed it since the listing.
        }
      }
    }
    return files.stream().filter(file -> file.toString().contains("/authcsher-")).toList();
  }
}
