package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.outputOf;

import io.authcsher.query.plan.Refusal;
import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product;
import scala.Tuple2;

/**
 * Writes one plan as data. {@link PlanReader} mirrors it. A node's fields go by their names, and
 * those that hold their defaults are left out, so that other versions of Spark can read most plans.
 */
final class PlanWriter {
  /** Spark merges sessions only for a column with this metadata, and no metadata travels. */
  private static final String SESSION_WINDOW = "spark.sessionWindow";

  private final Wire.Out out;
  private final Map<ExprId, Integer> ids = new HashMap<>();
  private int values;

  PlanWriter(Wire.Out out) {
    this.out = out;
  }

  void write(LogicalPlan plan) {
    value(plan, plan, 0);
  }

  /** The owner is the nearest expression or plan, which a refusal names. */
  private void value(@Nullable Object value, Object owner, int depth) {
    Wire.Out.requireWithinLimits(depth <= Wire.MAX_NESTING && ++values <= Wire.MAX_VALUES);
    if (value instanceof NamedExpression column && column.metadata().contains(SESSION_WINDOW)) {
      throw Refusal.of(
          "session_window",
          "the application does not merge sessions",
          "Group by window, or number the sessions with lag and sum.");
    }
    if (value instanceof Expression call && Nodes.drawsRandomIv(call)) {
      throw Refusal.of(
          "aes_encrypt",
          "it draws a random IV, so it is not deterministic",
          "Apply it to the opened result.");
    }
    if (value == null) {
      out.tag(PlanTags.NULL);
    } else if (value instanceof AttributeReference column) {
      out.tag(PlanTags.COLUMN);
      column(column);
    } else if (value instanceof Alias alias) {
      out.tag(PlanTags.ALIAS);
      value(alias.child(), owner, depth + 1);
      id(alias.exprId());
    } else if (value instanceof CTERelationRef leaf) {
      out.tag(PlanTags.LEAF);
      out.integer((int) leaf.cteId());
      out.list(outputOf(leaf), this::column);
    } else if (value instanceof ExprId id) {
      out.tag(PlanTags.ID);
      id(id);
    } else if (value instanceof DataType type) {
      out.tag(PlanTags.TYPE);
      TypeCodec.write(type, out);
    } else if (value instanceof Option<?> option) {
      out.tag(option.isDefined() ? PlanTags.SOME : PlanTags.NONE);
      if (option.isDefined()) {
        value(option.get(), owner, depth + 1);
      }
    } else if (value instanceof scala.collection.Seq<?>) {
      out.tag(PlanTags.LIST);
      out.list(Trees.parts(value, "toList", Object.class), item -> value(item, owner, depth + 1));
    } else if (value instanceof Tuple2<?, ?> pair) {
      out.tag(PlanTags.PAIR);
      value(pair._1(), owner, depth + 1);
      value(pair._2(), owner, depth + 1);
    } else if (value instanceof scala.collection.Map<?, ?> options && areAdmitted(options)) {
      out.tag(PlanTags.OPTIONS);
      out.list(
          Trees.mapOf(options).entrySet(),
          option -> {
            out.text(option.getKey());
            out.text(option.getValue());
          });
    } else if (EvalModes.ALL.stream().anyMatch(mode -> mode.equals(value))) {
      out.tag(PlanTags.MODE);
      out.text(value.toString());
    } else if (!constant(value)) {
      node(
          value,
          value instanceof Expression || value instanceof LogicalPlan ? value : owner,
          depth);
    }
  }

  private boolean constant(Object value) {
    if (value instanceof Boolean truth) {
      out.tag(PlanTags.BOOLEAN);
      out.flag(truth);
    } else if (value instanceof Byte number) {
      number(PlanTags.BYTE, number);
    } else if (value instanceof Short number) {
      number(PlanTags.SHORT, number);
    } else if (value instanceof Integer number) {
      number(PlanTags.INT, number);
    } else if (value instanceof Long number) {
      number(PlanTags.LONG, number);
    } else if (value instanceof Float number) {
      number(PlanTags.FLOAT, Float.floatToIntBits(number));
    } else if (value instanceof Double number) {
      number(PlanTags.DOUBLE, Double.doubleToLongBits(number));
    } else if (value instanceof Character letter) {
      number(PlanTags.CHARACTER, letter);
    } else if (value instanceof String word && Admitted.isInert(word)) {
      out.tag(PlanTags.WORD);
      out.text(word);
    } else if (value instanceof UTF8String text) {
      out.tag(PlanTags.TEXT);
      out.bytes(text.getBytes());
    } else if (value instanceof byte[] bytes) {
      out.tag(PlanTags.BYTES);
      out.bytes(bytes);
    } else if (value instanceof Decimal decimal) {
      out.tag(PlanTags.DECIMAL);
      out.bytes(decimal.toJavaBigDecimal().setScale(decimal.scale()).unscaledValue().toByteArray());
      out.integer(decimal.precision());
      out.integer(decimal.scale());
    } else if (value instanceof CalendarInterval interval) {
      out.tag(PlanTags.INTERVAL);
      out.integer(interval.months);
      out.integer(interval.days);
      out.wide(interval.microseconds);
    } else {
      return false;
    }
    return true;
  }

  private void node(Object value, Object owner, int depth) {
    String name = Admitted.nameOf(value).orElseThrow(() -> notAdmitted(owner));
    if (name.endsWith("$")) {
      out.tag(PlanTags.OBJECT);
      out.text(name);
      return;
    }
    List<String> fields = CaseClasses.fieldNames(value.getClass());
    if (!(value instanceof Product node) || node.productArity() != fields.size()) {
      throw notAdmitted(owner);
    }
    out.tag(PlanTags.NODE);
    out.text(name);
    out.list(
        IntStream.range(0, fields.size()).filter(at -> !holdsDefault(node, at)).boxed().toList(),
        at -> {
          Optional<Object> mode = EvalModes.modeIn(node.productElement(at));
          out.text(mode.isPresent() ? EvalModes.FIELD : fields.get(at));
          value(mode.orElse(node.productElement(at)), owner, depth + 1);
        });
  }

  private static boolean areAdmitted(scala.collection.Map<?, ?> options) {
    return options.forall(
        pair ->
            pair._1() instanceof String name
                && Admitted.isOption(name)
                && pair._2() instanceof String);
  }

  /** A lambda's variable has a cell for its value, which is empty until it runs. */
  private static boolean holdsDefault(Product node, int field) {
    Object held = node.productElement(field);
    return held instanceof AtomicReference<?>
        || CaseClasses.defaultOf(node.getClass(), field)
            .filter(usual -> usual.equals(held))
            .isPresent();
  }

  private void number(int tag, long number) {
    out.tag(tag);
    out.wide(number);
  }

  private void column(Attribute column) {
    id(column.exprId());
    TypeCodec.write(column.dataType(), out);
    out.flag(column.nullable());
  }

  private void id(ExprId id) {
    out.integer(ids.computeIfAbsent(id, absent -> ids.size()));
  }

  private static Refusal notAdmitted(Object owner) {
    return Refusal.of(
        owner instanceof Expression expression
            ? Nodes.textOf(expression)
            : ((LogicalPlan) owner).nodeName(),
        "the application would have to run it, and runs only those of Spark's own functions and"
            + " steps that have no side effects",
        "Select its operands, and apply it to the opened result.");
  }
}
