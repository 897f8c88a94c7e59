package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.query.plan.OpenedCodec;
import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Relation;
import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Plans;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;

/**
 * The plan that the application runs on the opened rows of a query. docs/spec/format.md specifies
 * its bytes.
 *
 * @param plan a plan of admitted nodes, whose leaves are made by {@link #leaf}
 * @param leaves how to read the rows of each leaf. A fragment is a position among the query's
 *     inputs.
 * @param writer the version of the consumer's Spark
 */
public record SparkRemainder(
    LogicalPlan plan,
    List<Output> outputs,
    List<Relation.Opened> leaves,
    Semantics semantics,
    String writer) {
  private static final byte[] MAGIC = "ACQS".getBytes(UTF_8);
  private static final int VERSION = 1;
  // A position here is a stored tag.
  private static final List<Role> ROLES = List.of(Role.PLAIN, Role.EXACT, Role.MARGIN);

  static final String ERROR = "_error";

  /** Says how a column relates to the error columns. */
  public enum Role {
    PLAIN,
    /** The column depends on a number that was computed under encryption, and has no noise. */
    EXACT,
    /** The column is the error column of the one before, which has noise. */
    MARGIN
  }

  /** A column of the answer. */
  public record Output(String name, Role role) {}

  /** Takes the settings of the thread's session. */
  public static SparkRemainder of(
      LogicalPlan plan, List<Output> outputs, List<Relation.Opened> leaves) {
    return new SparkRemainder(plan, outputs, leaves, Semantics.of(SQLConf.get()), sparkVersion());
  }

  /**
   * Returns a node that stands for rows by their number. Every real WITH query has been inlined.
   */
  public static LogicalPlan leaf(int number, List<Attribute> columns) {
    return CaseClasses.make(
        CTERelationRef.class,
        (long) number,
        true,
        Trees.seqOf(columns.stream().map(column -> column.withNullability(true)).toList()),
        false);
  }

  private static boolean starts(byte[] bytes) {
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
    out.list(
        outputs,
        output -> {
          out.text(output.name);
          out.tag(ROLES.indexOf(output.role));
        });
    out.list(leaves, leaf -> OpenedCodec.write(leaf, out));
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
    } catch (Exception | AssertionError e) {
      // Spark's nodes throw assertion errors and checked exceptions too.
      throw Wire.damaged();
    }
  }

  /** Returns the remainder with a column NAME_error after each encrypted one, or after none. */
  SparkRemainder withErrorColumns(boolean wanted) {
    Role changing = wanted ? Role.EXACT : Role.MARGIN;
    if (outputs.stream().noneMatch(output -> output.role == changing)) {
      return this;
    }
    List<Attribute> given = outputOf(plan);
    List<Expression> columns = new ArrayList<>();
    List<Output> wider = new ArrayList<>();
    for (int at = 0; at < given.size(); at++) {
      if (wanted || outputs.get(at).role != Role.MARGIN) {
        columns.add(given.get(at));
        wider.add(outputs.get(at));
      }
      if (wanted && outputs.get(at).role == Role.EXACT) {
        columns.add(Nodes.alias(new Literal(0.0, DataTypes.DoubleType), "error"));
        wider.add(new Output(outputs.get(at).name + ERROR, Role.MARGIN));
      }
    }
    return new SparkRemainder(Nodes.project(columns, plan), wider, leaves, semantics, writer);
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
    List<Output> outputs = in.list(() -> new Output(in.text(), ROLES.get(in.tag())));
    List<Relation.Opened> leaves = in.list(() -> OpenedCodec.read(in));
    return semantics.within(
        () -> {
          LogicalPlan plan = new PlanReader(in, writer).read();
          in.requireEnd();
          Wire.require(outputOf(plan).size() == outputs.size());
          Plans.nodesOf(plan)
              .filter(CTERelationRef.class::isInstance)
              .forEach(
                  node ->
                      ColumnTypes.requireSame(
                          ColumnTypes.typesOf(outputOf(node)),
                          leaves.get(numberOf(node)).columns().stream()
                              .map(column -> CatalystTypes.toSpark(column.type()))
                              .toList()));
          return new SparkRemainder(plan, outputs, leaves, semantics, writer);
        });
  }

  static int numberOf(LogicalPlan leaf) {
    return (int) ((CTERelationRef) leaf).cteId();
  }

  private static String sparkVersion() {
    return org.apache.spark.package$.MODULE$.SPARK_VERSION();
  }
}
