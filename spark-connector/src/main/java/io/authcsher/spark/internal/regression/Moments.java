package io.authcsher.spark.internal.regression;

import static io.authcsher.lake.internal.text.Text.quote;
import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.covar_pop;
import static org.apache.spark.sql.functions.lit;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.codec.Options;
import io.authcsher.spark.internal.read.SourceColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/**
 * The one row that a regression is fitted from. Its variable 0 is the label, and the others are
 * terms: a number, or the indicator of a category.
 */
public final class Moments {
  private static final int MAX_TERMS = 100;
  private static final String RECORDS = "records";
  private static final String GAPS = "nulls_in_";
  // Each test for NULL is a factor of every product, and a product has at most eight.
  private static final int MAX_NULL_TESTS = 7;
  private static final int NO_CATEGORY = -1;

  /** Indicators of one feature's categories share the position of that feature. */
  private record Term(String name, Column value, int categoryOf) {}

  private final Row row;
  private final List<String> columns;
  private final int terms;

  public Moments(Dataset<Row> opened) {
    this.row = opened.first();
    this.columns = List.of(opened.columns());
    this.terms = (int) columns.stream().filter(name -> name.matches("mean_\\d+")).count() - 1;
    if (terms < 1 || row.anyNull()) {
      throw new InvalidInputException(
          "A fit needs the opened moments of at least one record without a NULL. If a feature is"
              + " text without declared categories, list its categories.");
    }
    for (String column : columns) {
      if (column.startsWith(GAPS) && row.<Long>getAs(column) > 0) {
        throw new InvalidInputException(
            "Column %s has NULLs, and a fit can leave such records out for at most 7 protected columns. Use fewer, or write those without NULLs with nullable.COLUMN=false."
                .formatted(quote(column.substring(GAPS.length()))));
      }
    }
  }

  public static Dataset<Row> query(
      Dataset<Row> records, String label, List<String> features, Map<String, List<String>> listed) {
    if (!features.containsAll(listed.keySet())) {
      throw new InvalidInputException(
          "Categories are listed for a column that is no feature. Add it to the features.");
    }
    List<Term> terms = new ArrayList<>();
    List<String> untested = untestedOf(records, label, features);
    Column complete = untested.contains(label) ? lit(true) : numberOf(label).isNotNull();
    for (int at = 0; at < features.size(); at++) {
      String feature = features.get(at);
      Column column = columnOf(feature);
      Dataset<Row> alone = records.select(column);
      DataType type = alone.schema().fields()[0].dataType();
      List<String> categories = listed.get(feature);
      if (categories != null) {
        requireSeveral(feature, categories);
        complete =
            complete.and(
                column.isin(categories.stream().map(value -> lit(value).cast(type)).toArray()));
      } else {
        categories = type instanceof StringType ? SourceColumns.categoriesOf(alone) : List.of();
        if (!untested.contains(feature)) {
          complete = complete.and((categories.isEmpty() ? numberOf(feature) : column).isNotNull());
        }
      }
      if (categories.isEmpty()) {
        terms.add(new Term(feature, numberOf(feature), NO_CATEGORY));
      }
      for (String value : categories.stream().skip(1).toList()) {
        terms.add(
            new Term(
                feature + "=" + value,
                column.equalTo(lit(value).cast(type)).cast(DataTypes.DoubleType),
                at));
      }
    }
    if (terms.isEmpty() || terms.size() > MAX_TERMS) {
      throw new InvalidInputException(
          "A fit takes 1 to 100 features, where each category but the first counts as one.");
    }
    Stream<Column> gaps =
        untested.stream().map(name -> count(lit(1)).minus(count(columnOf(name))).as(GAPS + name));
    return records
        .where(complete)
        .select(
            Stream.concat(Arrays.stream(aggregatesOf(numberOf(label), terms)), gaps)
                .toArray(Column[]::new));
  }

  /** Returns the columns whose NULLs are only counted, since there are too many to test. */
  private static List<String> untestedOf(
      Dataset<Row> records, String label, List<String> features) {
    List<String> nullable =
        Stream.concat(Stream.of(label), features.stream())
            .distinct()
            .filter(name -> SourceColumns.hidesNulls(records.select(columnOf(name))))
            .toList();
    return nullable.size() > MAX_NULL_TESTS ? nullable : List.of();
  }

  int terms() {
    return terms;
  }

  double mean(int variable) {
    return row.<Double>getAs("mean_" + variable);
  }

  double covariance(int one, int other) {
    return row.<Double>getAs("covariance_" + Math.max(one, other) + "_" + Math.min(one, other));
  }

  double deviation(int variable) {
    return Math.sqrt(Math.max(0, covariance(variable, variable)));
  }

  /** Release 0.1.0 stored only means and covariances. */
  public boolean hasRecordCount() {
    return columns.contains(RECORDS);
  }

  long records() {
    return row.<Long>getAs(RECORDS);
  }

  String nameOf(int term) {
    return row.getAs("term_" + term);
  }

  /**
   * Returns true if the term must stand in for a reference category that has no record. The
   * indicators of the others then add up to one, and so cannot all be fitted.
   */
  boolean isReference(int term) {
    if (!hasRecordCount() || categoryOf(term) == NO_CATEGORY) {
      return false;
    }
    int[] present =
        IntStream.rangeClosed(1, terms)
            .filter(other -> categoryOf(other) == categoryOf(term) && mean(other) > 0)
            .toArray();
    long covered =
        Arrays.stream(present).mapToLong(other -> Math.round(mean(other) * records())).sum();
    return covered == records() && present[0] == term;
  }

  private int categoryOf(int term) {
    return row.<Integer>getAs("category_of_" + term);
  }

  private static Column[] aggregatesOf(Column label, List<Term> terms) {
    List<Column> variables = new ArrayList<>(List.of(label));
    terms.forEach(term -> variables.add(term.value()));
    List<Column> moments = new ArrayList<>();
    for (int i = 0; i < variables.size(); i++) {
      moments.add(avg(variables.get(i)).as("mean_" + i));
      for (int j = 0; j <= i; j++) {
        moments.add(covar_pop(variables.get(i), variables.get(j)).as("covariance_" + i + "_" + j));
      }
    }
    moments.add(count(lit(1)).as(RECORDS));
    for (int i = 1; i <= terms.size(); i++) {
      moments.add(lit(terms.get(i - 1).name()).as("term_" + i));
      moments.add(lit(terms.get(i - 1).categoryOf()).as("category_of_" + i));
    }
    return moments.toArray(Column[]::new);
  }

  private static void requireSeveral(String feature, List<String> categories) {
    if (categories.size() < 2 || Set.copyOf(categories).size() < categories.size()) {
      throw new InvalidInputException(
          "List at least two categories of feature %s, and each of them once."
              .formatted(quote(feature)));
    }
  }

  private static Column numberOf(String name) {
    return columnOf(name).cast(DataTypes.DoubleType);
  }

  private static Column columnOf(String name) {
    return col(Options.join(List.of(name)));
  }
}
