package io.authcsher.spark;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;

import io.authcsher.spark.generated.Round;
import io.authcsher.spark.generated.Statements;
import io.authcsher.spark.generated.Twins;
import io.authcsher.spark.generated.WideComparisons;
import java.nio.file.Path;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Compares generated queries on generated tables with plain Spark, digit for digit. */
@Tag("heavy")
class GeneratedSqlTest {
  private static Twins twins;

  @BeforeAll
  static void makeHome(@TempDir Path folder) {
    twins = new Twins(LocalSpark.SPARK, folder);
  }

  @TestFactory
  Stream<DynamicNode> aFewQueriesAgreeWithSpark() {
    return new Round(twins, 1, 2).tests();
  }

  @TestFactory
  Stream<DynamicNode> everyShapeAgreesWithSpark() {
    return new Statements(twins, 4).testsOfEveryShape();
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> moreQueriesAgreeWithSpark() {
    return new Round(twins, 2, 4).tests();
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> manyQueriesAgreeWithSpark() {
    return rounds(seed -> new Round(twins, seed, 9).tests());
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> manyShapesAgreeWithSpark() {
    return rounds(seed -> new Statements(twins, seed).tests(40));
  }

  @TestFactory
  @Tag("slow")
  Stream<DynamicNode> comparisonsOfEveryTypeAgreeWithSpark() {
    return rounds(seed -> new WideComparisons(twins, seed).tests(5));
  }

  /** The properties firstSeed and rounds choose other tables and queries, or repeat one round. */
  private static Stream<DynamicNode> rounds(LongFunction<Stream<DynamicNode>> tests) {
    long first = Long.getLong("firstSeed", 100);
    return LongStream.range(first, first + Long.getLong("rounds", 8))
        .mapToObj(seed -> dynamicContainer("seed " + seed, tests.apply(seed)));
  }
}
