package io.authcsher.spark.internal.compile.remainder;

import static io.authcsher.spark.internal.catalyst.Nodes.alias;

import io.authcsher.query.plan.Wire;
import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Nodes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Reads one plan, and trusts no name, length or type in it. */
final class PlanReader {

  private static final int MAX_DECIMAL_BYTES = 17;

  private final Wire.In in;
  private final String writer;
  private final Map<Integer, ExprId> ids = new HashMap<>();
  private final ColumnTypes types = new ColumnTypes();
  private int values;

  /** The writer is the version of the consumer's Spark, for messages. */
  PlanReader(Wire.In in, String writer) {
    this.in = in;
    this.writer = writer;
  }

  LogicalPlan read() {
    if (!(value(0) instanceof LogicalPlan plan)) {
      throw Wire.damaged();
    }
    return plan;
  }

  private @Nullable Object value(int depth) {
    Wire.require(depth <= Wire.MAX_NESTING && ++values <= Wire.MAX_VALUES);
    return switch (in.tag()) {
      case PlanTags.NULL -> null;
      case PlanTags.BOOLEAN -> in.flag();
      case PlanTags.BYTE -> (byte) in.wide();
      case PlanTags.SHORT -> (short) in.wide();
      case PlanTags.INT -> (int) in.wide();
      case PlanTags.LONG -> in.wide();
      case PlanTags.FLOAT -> Float.intBitsToFloat((int) in.wide());
      case PlanTags.DOUBLE -> Double.longBitsToDouble(in.wide());
      case PlanTags.CHARACTER -> (char) in.wide();
      case PlanTags.WORD -> word();
      case PlanTags.TEXT -> UTF8String.fromBytes(in.bytes());
      case PlanTags.BYTES -> in.bytes();
      case PlanTags.DECIMAL -> decimal();
      case PlanTags.INTERVAL -> new CalendarInterval(in.integer(), in.integer(), in.wide());
      case PlanTags.TYPE -> TypeCodec.read(in);
      case PlanTags.ID -> id();
      case PlanTags.NONE -> Option.empty();
      case PlanTags.SOME -> Option.apply(value(depth + 1));
      case PlanTags.LIST -> list(depth);
      case PlanTags.PAIR -> new Tuple2<>(value(depth + 1), value(depth + 1));
      case PlanTags.OPTIONS -> options();
      case PlanTags.MODE -> mode(in.text());
      case PlanTags.OBJECT -> object(in.text());
      case PlanTags.NODE -> types.checked(node(in.text(), depth));
      case PlanTags.COLUMN -> column();
      case PlanTags.ALIAS -> types.checked(named(value(depth + 1), id()));
      case PlanTags.LEAF -> SparkRemainder.leaf(in.integer(), in.list(this::column));
      default -> throw Wire.damaged();
    };
  }

  private Object list(int depth) {
    List<Object> items = new ArrayList<>();
    for (int left = in.length(); left > 0; left--) {
      addAny(items, value(depth + 1));
    }
    return Trees.seqOf(items);
  }

  @SuppressWarnings("NullAway") // The values that a PIVOT lists may be NULL.
  private static void addAny(List<Object> items, @Nullable Object item) {
    items.add(item);
  }

  private Object node(String name, int depth) {
    Wire.require(!name.endsWith("$"));
    Class<?> type = Admitted.classOf(name).orElseThrow(() -> SparkRemainder.foreign(name, writer));
    Map<String, @Nullable Object> fields = new HashMap<>();
    for (int left = in.length(); left > 0; left--) {
      fields.put(in.text(), value(depth + 1));
    }
    Object node;
    try {
      node = CaseClasses.fromFields(type, EvalModes.suiting(type, fields));
    } catch (IllegalArgumentException e) {
      throw SparkRemainder.foreign(name, writer);
    }
    // The analyser would coerce such a node, and so change a type that has been checked.
    if ((node instanceof Expression expression && !expression.resolved())
        || (node instanceof Union union && !union.resolved())) {
      throw SparkRemainder.foreign(name, writer);
    }
    return node;
  }

  private Object object(String name) {
    Wire.require(name.endsWith("$"));
    String type =
        Admitted.classOf(name).orElseThrow(() -> SparkRemainder.foreign(name, writer)).getName();
    return Trees.singleton(type.substring(0, type.length() - 1));
  }

  private static Object mode(String name) {
    return EvalModes.ALL.stream()
        .filter(mode -> mode.toString().equals(name))
        .findFirst()
        .orElseThrow(Wire::damaged);
  }

  private Object options() {
    Map<String, String> options = new HashMap<>();
    for (int left = in.length(); left > 0; left--) {
      String name = in.text();
      Wire.require(Admitted.isOption(name));
      options.put(name, in.text());
    }
    return Trees.scalaMapOf(options);
  }

  private String word() {
    String word = in.text();
    Wire.require(Admitted.isInert(word));
    return word;
  }

  private Decimal decimal() {
    byte[] unscaled = in.bytes();
    DecimalType type = new DecimalType(Math.max(in.integer(), 1), 0);
    int scale = in.integer();
    Wire.require(
        unscaled.length <= MAX_DECIMAL_BYTES && scale >= 0 && scale <= DecimalType.MAX_SCALE());
    return Decimal.apply(
        new BigDecimal(new BigInteger(unscaled), scale), Math.max(type.precision(), scale), scale);
  }

  private Attribute column() {
    ExprId id = id();
    return types.checked(Nodes.attribute(nameOf(id), TypeCodec.read(in), in.flag(), id));
  }

  private static Alias named(@Nullable Object value, ExprId id) {
    if (!(value instanceof Expression definition)) {
      throw Wire.damaged();
    }
    return alias(definition, nameOf(id), id);
  }

  private ExprId id() {
    return ids.computeIfAbsent(in.integer(), absent -> NamedExpression.newExprId());
  }

  private static String nameOf(ExprId id) {
    return "c" + id.id();
  }
}
