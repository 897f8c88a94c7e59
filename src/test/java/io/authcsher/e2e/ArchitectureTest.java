package io.authcsher.e2e;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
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
  void theConnectorGetsItsPartiesFromTheKernel() {
    noClasses()
        .that()
        .resideInAPackage("io.authcsher.spark..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "..lake.internal.home..",
                    "..lake.internal.api..",
                    "..lake.internal.keeper..",
                    "..lake.internal.authority.state..",
                    "..lake.internal.protocol.wire..",
                    "..lake.internal.scheme.shares..")
                // These say where a home or a companion's data is, and hold no party's keys.
                .and(not(nameMatching(".*\\.home\\.(Settings|Place|Companion)")))
                // A scan's plan names the key that it is under.
                .and(not(nameMatching(".*\\.wire\\.Target"))))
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
