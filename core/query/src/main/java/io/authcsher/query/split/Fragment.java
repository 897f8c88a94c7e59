package io.authcsher.query.split;

import io.authcsher.query.lower.Polynomial;
import io.authcsher.query.plan.Expression;
import io.authcsher.query.plan.Relation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a query that the consumer runs, and whose rows the application opens. Its records and
 * expressions use clear columns only.
 */
public sealed interface Fragment {
  /**
   * Computes measures under encryption. An opened row has the keys and then the measures.
   *
   * @param scans the tables that the records are joined from, by side
   * @param inputs the clear expressions that the measures' factors count
   * @param perRecord true for a row for each record, and false for sums over each distinct key
   * @param census present if a rule applies
   */
  record Protected(
      List<Relation.Scan> scans,
      Relation records,
      List<Expression> keys,
      List<Expression> inputs,
      List<Polynomial> measures,
      boolean perRecord,
      @Nullable Census census)
      implements Fragment {}

  /**
   * Groups the records in the clear. A row has the keys and then the values, which aggregate.
   *
   * @param steps what keeps some of the groups, as in {@link Relation.KeptGroups}
   */
  record Clear(
      Relation records, List<Expression> keys, List<Expression> values, List<Relation.Step> steps)
      implements Fragment {}
}
