package io.authcsher.cli.driver;

import io.authcsher.spark.internal.compile.remainder.Admitted;
import java.util.Set;

/**
 * Lists the classes of Catalyst that an application's SQL may come to. They start from those that
 * have no side effect, and which an application would therefore run for a consumer.
 */
final class Allowed {
  private static final String CATALYST = "org.apache.spark.sql.catalyst.";

  /**
   * These take a size from an operand, exist to fail on a value, or take options that can name a
   * file or a class.
   */
  private static final Set<String> WITHDRAWN =
      words(
          """
          StringRepeat StringSpace ArrayRepeat ArrayInsert Sequence Stack ReplicateRows FormatString
          CountMinSketchAgg HistogramNumeric AssertTrue JsonToStructs SchemaOfJson StructsToJson
          CsvToStructs SchemaOfCsv StructsToCsv XmlToStructs SchemaOfXml StructsToXml
          """);

  /** These stand for others until Spark optimises a plan, so no remainder ever has them. */
  private static final Set<String> SHORTHANDS =
      words(
          """
          SubqueryAlias Distinct Except Intersect LateralJoin OneRowRelation WithCTE CTERelationDef
          CTERelationRef WithWindowDefinition Alias Exists LateralSubquery GeneratorOuter Grouping
          GroupingID Between ILike Left Right SplitPart StringTrimBoth RegExpCount RegExpSubStr Decode
          EqualNull NullIf NullIfZero Nvl Nvl2 ZeroIfNull Extract ParseToDate ParseToTimestamp
          CurrentDate CurrentTimestamp LocalTimestamp Now ArrayCompact ArrayPrepend ArraySize Get
          MapContainsKey TryAdd TrySubtract TryMultiply TryDivide TryMod TryElementAt TryToBinary
          TryMakeInterval TryMakeTimestamp TryParseUrl TryUrlDecode
          """);

  /** The parser makes these, and the analyser replaces them. */
  private static final Set<String> PARSED =
      words(
          """
          UnresolvedRelation UnresolvedWith UnresolvedHaving UnresolvedSubqueryColumnAliases
          UnresolvedInlineTable Pivot Unpivot UnresolvedAttribute UnresolvedAlias MultiAlias
          UnresolvedStar UnresolvedStarExceptOrReplace UnresolvedFunction UnresolvedGenerator
          UnresolvedExtractValue UnresolvedNamedLambdaVariable UnresolvedWindowExpression
          UnresolvedCollation UnspecifiedFrame$ Cube Rollup GroupingSets
          """);

  /** Only the analyser makes these. */
  private static final Set<String> ANALYSED =
      words(
          """
          LocalRelation AttributeReference OuterReference With CommonExpressionDef
          CommonExpressionRef GetArrayStructFields DatetimeSub
          """);

  /** Spark registers some functions under a class that only chooses among allowed ones. */
  private static final Set<String> BUILT =
      words(
          """
          Ceil Floor Collate Contains StartsWith EndsWith LPad RPad Mask ToCharacter CurDate DatePart
          MakeTimestampLTZ MakeTimestampNTZ TryMakeTimestampLTZ TryMakeTimestampNTZ TryToTimestamp
          ParseToTimestampLTZ ParseToTimestampNTZ Explode PosExplode Inline Mode PercentileCont
          PercentileDisc TryAverage TrySum
          """);

  private Allowed() {}

  static boolean whenParsed(Class<?> node) {
    return always(node.getName()) || isAmong(PARSED, node.getName());
  }

  static boolean whenAnalysed(Class<?> node) {
    return always(node.getName()) || isAmong(ANALYSED, node.getName());
  }

  static boolean asFunction(String className) {
    return always(className) || isAmong(BUILT, className.replaceFirst("(Expression)?Builder$", ""));
  }

  private static boolean always(String className) {
    return (Admitted.has(className) && !isAmong(WITHDRAWN, className))
        || isAmong(SHORTHANDS, className);
  }

  private static boolean isAmong(Set<String> names, String className) {
    return className.startsWith(CATALYST)
        && names.contains(className.substring(className.lastIndexOf('.') + 1));
  }

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
