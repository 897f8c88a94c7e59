package io.authcsher.query.plan;

import io.authcsher.query.plan.Expression.Column;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A node of a query's plan, which gives rows. */
public sealed interface Relation {
  /** Returns true if a join lies below the steps that end this relation. */
  default boolean hasJoin() {
    return this instanceof Join
        || (this instanceof Step step && step.input().hasJoin())
        || (this instanceof KeptGroups kept && kept.input().hasJoin());
  }

  /**
   * The records of a table whose protected columns the query uses.
   *
   * @param side its number among the query's {@link Sides}
   * @param file a clear column that no record has NULL in, so that it shows where a join found none
   * @param protectedColumns what stands behind each of those, by its {@link Column#id}
   */
  record Scan(
      Handle table, int side, Column file, Map<Integer, Expression.Protected> protectedColumns)
      implements Relation {}

  /** A subplan that uses no protected column, and that Spark runs as it is. */
  record Clear(Handle plan) implements Relation {}

  /** A column and the expression that defines it. */
  record Definition(Column column, Expression expression) {}

  /** Adds columns to those of its input. */
  record Project(Relation input, List<Definition> definitions) implements Relation {}

  /**
   * A column that an aggregate function defines.
   *
   * @param call the function as Spark would run it on clear values
   * @param formula the same value from {@link Expression.Total}s, if sums can give it
   */
  record Aggregated(Column column, Expression call, @Nullable Expression formula) {}

  /** Gives a row for each group. Without keys there is always one group. */
  record Aggregate(Relation input, List<Definition> keys, List<Aggregated> aggregates)
      implements Relation {}

  enum JoinKind {
    INNER,
    LEFT_OUTER,
    RIGHT_OUTER,
    FULL_OUTER,
    LEFT_SEMI,
    LEFT_ANTI
  }

  /** Pairs the rows that meet all of the conditions. */
  record Join(JoinKind kind, Relation left, Relation right, List<Expression> conditions)
      implements Relation {}

  /** A node that only drops or reorders the rows of its input. */
  sealed interface Step extends Relation {
    Relation input();

    List<Expression> expressions();

    /** Returns the same step over another input, with each of its expressions changed. */
    Step over(Relation other, UnaryOperator<Expression> change);
  }

  record Filter(Relation input, Expression condition) implements Step {
    @Override
    public List<Expression> expressions() {
      return List.of(condition);
    }

    @Override
    public Step over(Relation other, UnaryOperator<Expression> change) {
      return new Filter(other, change.apply(condition));
    }
  }

  record SortKey(Expression expression, boolean ascending, boolean nullsFirst) {}

  record Sort(Relation input, List<SortKey> order) implements Step {
    @Override
    public List<Expression> expressions() {
      return order.stream().map(SortKey::expression).toList();
    }

    @Override
    public Step over(Relation other, UnaryOperator<Expression> change) {
      return new Sort(
          other,
          order.stream()
              .map(key -> new SortKey(change.apply(key.expression), key.ascending, key.nullsFirst))
              .toList());
    }
  }

  /** Skips some rows, and keeps at most {@code count} of the rest. */
  record Limit(Relation input, int skip, int count) implements Step {
    public static final int ALL = Integer.MAX_VALUE;

    public Limit {
      if (skip < 0 || count < 0) {
        throw new IllegalArgumentException("a limit is negative");
      }
    }

    @Override
    public List<Expression> expressions() {
      return List.of();
    }

    @Override
    public Step over(Relation other, UnaryOperator<Expression> change) {
      return new Limit(other, skip, count);
    }
  }

  /**
   * The records of those groups that some steps keep. The steps' inputs are meaningless, and their
   * expressions are made of the keys and of aggregates of clear columns. The keys break ties.
   */
  record KeptGroups(Relation input, List<Expression> keys, List<Step> steps) implements Relation {}

  /**
   * The rows that the application has opened from a fragment.
   *
   * @param keys how many clear values come before the measures in each of those rows
   * @param variants how to read the columns. Each opened row gives one row for each variant, which
   *     is how the values of a protected key become groups.
   * @param neverEmpty true if a fragment without rows stands for one group of no records
   */
  record Opened(
      int fragment,
      int keys,
      List<Column> columns,
      List<List<Reading>> variants,
      boolean neverEmpty)
      implements Relation {
    public Opened {
      int width = columns.size();
      if (variants.stream().anyMatch(variant -> variant.size() != width)) {
        throw new IllegalArgumentException("a variant does not read every column");
      }
    }
  }
}
