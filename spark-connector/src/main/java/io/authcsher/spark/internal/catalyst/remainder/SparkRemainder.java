package io.authcsher.spark.internal.catalyst.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Remainder;
import io.authcsher.query.plan.RemainderCodec;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * What the application's Spark runs on the opened parts of a query. docs/format.md specifies its
 * bytes.
 *
 * @param plan a plan of admitted nodes, whose leaves are made by {@link #leaf}
 * @param names those of the answer's columns
 * @param writer the version of the consumer's Spark
 */
public record SparkRemainder(
    LogicalPlan plan, List<String> names, List<Leaf> leaves, Semantics semantics, String writer) {
  private static final byte[] MAGIC = "ACQS".getBytes(UTF_8);
  private static final int VERSION = 1;

  /**
   * How to get the rows of one part.
   *
   * @param inputs for each of its fragments, the position among the query's inputs
   */
  public record Leaf(Remainder remainder, List<Integer> inputs) {}

  /** Takes the settings of the thread's session. */
  public static SparkRemainder of(LogicalPlan plan, List<String> names, List<Leaf> leaves) {
    return new SparkRemainder(plan, names, leaves, Semantics.of(SQLConf.get()), sparkVersion());
  }

  /**
   * Returns the node that stands for the rows of a part. Every real WITH query has been inlined.
   */
  public static LogicalPlan leaf(int part, List<Attribute> columns) {
    return CaseClasses.make(
        CTERelationRef.class,
        (long) part,
        true,
        Trees.seqOf(columns.stream().map(column -> column.withNullability(true)).toList()),
        false);
  }

  public static boolean starts(byte[] bytes) {
    return Arrays.equals(bytes, 0, Math.min(bytes.length, MAGIC.length), MAGIC, 0, MAGIC.length);
  }

  /**
   * Encodes it.
   *
   * @throws Refusal if an application would not admit it
   */
  public byte[] toBytes() {
    Wire.Out out = new Wire.Out();
    for (byte letter : MAGIC) {
      out.tag(letter);
    }
    out.tag(VERSION);
    out.text(writer);
    semantics.write(out);
    out.list(names, out::text);
    out.list(
        leaves,
        leaf -> {
          out.bytes(RemainderCodec.encode(leaf.remainder));
          out.list(leaf.inputs, out::integer);
        });
    return semantics.within(
        () -> {
          new PlanWriter(out).write(plan);
          return out.toBytes();
        });
  }

  /**
   * Decodes one, and runs nothing of it.
   *
   * @throws Refusal if it is damaged, names what is not admitted, or does not suit this Spark
   */
  public static SparkRemainder fromBytes(byte[] bytes) {
    Wire.require(starts(bytes));
    try {
      return read(new Wire.In(bytes));
    } catch (Refusal refusal) {
      throw refusal;
    } catch (Exception
        | AssertionError e) { // Spark's nodes throw both, and checked exceptions too.
      throw RemainderCodec.damaged();
    }
  }

  /** Returns the refusal of something that the consumer's Spark has in another form than ours. */
  static Refusal foreign(String what, String writer) {
    return new Refusal(
        "This application's Spark %s cannot take '%s' in the result's query plan, which Spark %s wrote. Open the result with that version of Spark."
            .formatted(sparkVersion(), what, writer));
  }

  private static SparkRemainder read(Wire.In in) {
    in.integer();
    int version = in.tag();
    if (version > VERSION) {
      throw new Refusal(
          "The result's query plan has version %s, which a later authcsher wrote. Upgrade to open it."
              .formatted(version));
    }
    String writer = in.text();
    Wire.require(version == VERSION && Admitted.isInert(writer));
    Semantics semantics = Semantics.read(in);
    List<String> names = in.list(in::text);
    List<Leaf> leaves =
        in.list(() -> new Leaf(RemainderCodec.decode(in.bytes()), in.list(in::integer)));
    return semantics.within(
        () -> {
          LogicalPlan plan = new PlanReader(in, writer).read();
          in.requireEnd();
          Wire.require(outputOf(plan).size() == names.size());
          Plans.nodesOf(plan)
              .filter(CTERelationRef.class::isInstance)
              .forEach(
                  node ->
                      ColumnTypes.requireSame(
                          ColumnTypes.typesOf(outputOf(node)),
                          leaves.get(partOf(node)).remainder.outputs().stream()
                              .map(output -> CatalystTypes.toSpark(output.expression().type()))
                              .toList()));
          return new SparkRemainder(plan, names, leaves, semantics, writer);
        });
  }

  static int partOf(LogicalPlan leaf) {
    return (int) ((CTERelationRef) leaf).cteId();
  }

  private static String sparkVersion() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }
}
