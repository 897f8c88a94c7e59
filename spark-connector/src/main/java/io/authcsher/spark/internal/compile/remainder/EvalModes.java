package io.authcsher.spark.internal.compile.remainder;

import io.authcsher.spark.internal.catalyst.CaseClasses;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Lets arithmetic travel between versions of Spark. Later ones hold its mode of evaluation within a
 * context, and earlier ones in a field of its own. A plan always has that field.
 */
final class EvalModes {
  static final List<Object> ALL = List.of(EvalMode.LEGACY(), EvalMode.ANSI(), EvalMode.TRY());
  static final String FIELD = "evalMode";

  private static final String CONTEXT_FIELD = "evalContext";
  private static final String CONTEXT =
      "org.apache.spark.sql.catalyst.expressions.NumericEvalContext";

  private EvalModes() {}

  /** Returns the mode in a context, if the thread's settings say all else that the context does. */
  static Optional<Object> modeIn(@Nullable Object field) {
    return Optional.ofNullable(field)
        .filter(held -> held.getClass().getName().equals(CONTEXT))
        .map(context -> Trees.call(context, FIELD))
        .filter(mode -> contextOf(mode).equals(field));
  }

  /** Returns a node's fields in the form that this Spark's class takes. */
  static Map<String, @Nullable Object> suiting(
      Class<?> type, Map<String, @Nullable Object> fields) {
    Object mode = fields.get(FIELD);
    if (mode == null || !CaseClasses.fieldNames(type).contains(CONTEXT_FIELD)) {
      return fields;
    }
    Map<String, @Nullable Object> changed = new HashMap<>(fields);
    changed.remove(FIELD);
    changed.put(CONTEXT_FIELD, contextOf(mode));
    return changed;
  }

  private static Object contextOf(Object mode) {
    return Trees.call(
        Trees.singleton(CONTEXT),
        "apply",
        mode,
        SQLConf.get().decimalOperationsAllowPrecisionLoss());
  }
}
