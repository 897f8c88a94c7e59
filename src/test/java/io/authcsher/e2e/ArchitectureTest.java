package io.authcsher.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of(
                      "native",
                      "core/query",
                      "core/lake",
                      "core/audit",
                      "core/dataflow",
                      "core/pool",
                      "service",
                      "spark-connector",
                      "cli",
                      "examples/demos")
                  .map(module -> Checkout.ROOT.resolve(module).resolve("target/classes"))
                  .toList());

  /**
   * All that the connector may use of the lake's internals, with the types nested in them. The
   * kernel's package-info says what each group is for.
   */
  static final Set<String> CONNECTOR_INTERFACE =
      Stream.of(
              // Settings and names
              """
              kernel.Kernel home.Settings home.Place home.Companion authority.Lake
              common.store.Location common.store.S3aSettings
              """,
              // Tables and snapshots
              """
              table.log.Snapshot table.log.AsOf table.log.Versions authority.Head
              table.schema.Schema table.schema.Column table.schema.Traits table.schema.Geometry
              table.file.DataFile table.encoding.ValueRange table.encoding.Values
              table.definition.TableOptions table.definition.SchemaEditor
              """,
              // Writing and committing
              """
              kernel.write.OwnTable kernel.write.Transaction kernel.write.RecordChange
              kernel.write.WriteTask kernel.write.Workers
              table.definition.Source table.encoding.Profile table.log.Action
              """,
              // Scanning
              """
              kernel.scan.RecordScan kernel.scan.BlockScan kernel.scan.TableRead
              kernel.scan.Condition consumer.ReadOptions table.schema.RecordFilter
              table.parquet.ClearValues protocol.value.TwinDemand
              """,
              // Exact queries
              """
              kernel.query.Recipient kernel.query.Forecast kernel.query.Rules
              kernel.query.RuleNotes kernel.query.RunIds kernel.query.QueryInput
              kernel.query.InputRows kernel.query.PlannedQuery kernel.query.QueryTasks
              consumer.Safeguards
              """,
              // Opening results
              """
              application.Opener application.VerifiedResult application.OpenedQuery
              protocol.result.Received protocol.result.SignedResult protocol.result.ResultRows
              """,
              // Asking the query service
              """
              kernel.client.RemoteQueries
              protocol.asking.Submission protocol.asking.QueryStatus protocol.asking.GrantedTable
              """,
              // Column functions
              "kernel.columns.Calculator kernel.columns.RecordFunction protocol.value.Value",
              // Helpers
              """
              text.Text common.codec.Options common.codec.KnownOption common.codec.Json
              common.codec.Iterators common.crypto.RandomIds
              """)
          .flatMap(group -> Stream.of(group.split("\\s+")))
          .map(name -> "io.authcsher.lake.internal." + name)
          .collect(Collectors.toSet());

  @Test
  void dependenciesPointTowardNative() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("native")
        .definedBy("io.authcsher.he..")
        .layer("query")
        .definedBy("io.authcsher.query..")
        .layer("lake")
        .definedBy("io.authcsher.lake..")
        .layer("companions")
        .definedBy("io.authcsher.audit..", "io.authcsher.dataflow..", "io.authcsher.pool..")
        .layer("service")
        .definedBy("io.authcsher.service..")
        .layer("spark")
        .definedBy("io.authcsher.spark..")
        .layer("cli")
        .definedBy("io.authcsher.cli..")
        .layer("demos")
        .definedBy("io.authcsher.demos..")
        .whereLayer("native")
        .mayNotAccessAnyLayer()
        .whereLayer("query")
        .mayNotAccessAnyLayer()
        .whereLayer("lake")
        .mayOnlyAccessLayers("query", "native")
        .whereLayer("companions")
        .mayOnlyAccessLayers("lake", "native")
        .whereLayer("service")
        .mayOnlyAccessLayers("companions", "lake", "native")
        .whereLayer("spark")
        .mayOnlyAccessLayers("companions", "lake", "query", "native")
        .whereLayer("cli")
        .mayOnlyAccessLayers("spark", "companions", "lake", "query", "native")
        .whereLayer("demos")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("io.authcsher.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  /** A folder counts here as one, with all the packages inside it. */
  @ParameterizedTest
  @ValueSource(strings = {"lake", "spark"})
  void foldersFormNoCycle(String module) {
    slices()
        .matching("io.authcsher.%s.internal.(*)..".formatted(module))
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @Test
  void theConnectorUsesOnlyItsInterfaceToTheLake() {
    DescribedPredicate<JavaClass> listed =
        DescribedPredicate.describe(
            "in CONNECTOR_INTERFACE",
            type ->
                CONNECTOR_INTERFACE.contains(
                    type.getBaseComponentType().getName().replaceFirst("\\$.*", "")));
    noClasses()
        .that()
        .resideInAPackage("io.authcsher.spark..")
        .should()
        .dependOnClassesThat(resideInAnyPackage("io.authcsher.lake.internal..").and(not(listed)))
        .check(CLASSES);
  }

  @Test
  void frameworksStayInTheirModules() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            "io.authcsher.spark..", "io.authcsher.cli..", "io.authcsher.demos..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackage("io.authcsher.service..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.springframework..")
        .check(CLASSES);
  }

  @ParameterizedTest
  @CsvSource({
    "..internal.keeper..,"
        + " State|ProducerKeys|Generation|TableKeys|StripeKeys|Vault|ApplicationKeys|he.SecretKey",
    "io.authcsher.service.keeper..,"
        + " State|ProducerKeys|Generation|TableKeys|StripeKeys|Vault|ApplicationKeys|he.SecretKey",
    "..internal.consumer..,"
        + " State|Generation|ProducerKeys|KeeperKeys|ShareFile|ApplicationKeys|he.SecretKey",
    "..kernel.query..,"
        + " State|Generation|ProducerKeys|KeeperKeys|ShareFile|ApplicationKeys|he.SecretKey",
    "..protocol.value.., ProducerKeys|KeeperKeys|ShareFile|ApplicationKeys|he.SecretKey",
    "..internal.application.., ProducerKeys|Generation|TableKeys|KeeperKeys|State",
  })
  void noPartyTouchesTheTypesOfAnothersKeys(String party, String forbidden) {
    noClasses()
        .that()
        .resideInAPackage(party)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("io\\.authcsher.*\\.(" + forbidden + ")")
        .check(CLASSES);
  }
}
