package io.authcsher.spark.internal.compile.importer;

import io.authcsher.query.plan.Builtin;
import io.authcsher.query.plan.Dialect;
import io.authcsher.query.plan.Expression.Call;
import io.authcsher.query.plan.Type;
import io.authcsher.spark.internal.catalyst.CatalystTypes;
import io.authcsher.spark.internal.catalyst.Trees;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;

/** Recognises built-in functions in Catalyst and makes them again, under one session's settings. */
public final class Builtins {
  record Match(Builtin function, boolean ansi) {}

  private final SQLConf ansi;
  private final SQLConf lenient;

  Builtins(Dialect dialect) {
    this.ansi = settingsOf(dialect, true);
    this.lenient = settingsOf(dialect, false);
  }

  public static Dialect dialectOf(SQLConf session) {
    return new Dialect(
        session.sessionLocalTimeZone(), session.decimalOperationsAllowPrecisionLoss());
  }

  /** Runs an action while Catalyst sees these settings, whichever session is active. */
  <T> T within(boolean ansiMode, Supplier<T> action) {
    return SQLConf.withExistingConf(ansiMode ? ansi : lenient, action::get);
  }

  Expression make(Call call, List<Expression> operands) {
    return within(
        call.ansi(),
        () -> BuiltinClasses.make(call.function(), operands, CatalystTypes.toSpark(call.type())));
  }

  /** A node is a built-in function only if making that function again gives the same node. */
  Optional<Match> recognise(Expression node) {
    List<Expression> children = Trees.childrenOf(node);
    if (hasOtherType(node) || children.stream().anyMatch(Builtins::hasOtherType)) {
      return Optional.empty();
    }
    if (node instanceof CaseWhen) {
      return Optional.of(new Match(Builtin.CASE, false));
    }
    List<Builtin> candidates = BuiltinClasses.candidates(node);
    if (candidates.isEmpty()) {
      return Optional.empty();
    }
    int[] next = {0};
    Expression shallow =
        node.mapChildren(
            child ->
                child.foldable() ? child : new BoundReference(next[0]++, child.dataType(), true));
    List<Expression> operands = Trees.childrenOf(shallow);
    for (Builtin function : candidates) {
      for (boolean ansiMode : List.of(false, true)) {
        if (function.takes(operands.size())
            && within(ansiMode, () -> BuiltinClasses.make(function, operands, node.dataType()))
                .canonicalized()
                .equals(shallow.canonicalized())) {
          return Optional.of(new Match(function, ansiMode));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean hasOtherType(Expression node) {
    return CatalystTypes.fromSpark(node.dataType()).equals(Type.OTHER);
  }

  private static SQLConf settingsOf(Dialect dialect, boolean ansiMode) {
    SQLConf settings = new SQLConf();
    settings.setConfString("spark.sql.ansi.enabled", String.valueOf(ansiMode));
    settings.setConfString("spark.sql.session.timeZone", dialect.timeZone());
    settings.setConfString(
        "spark.sql.decimalOperations.allowPrecisionLoss",
        String.valueOf(dialect.decimalPrecisionLoss()));
    return settings;
  }
}
