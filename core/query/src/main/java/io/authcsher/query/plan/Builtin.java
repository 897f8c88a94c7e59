package io.authcsher.query.plan;

/**
 * The functions whose meaning the planner knows, so that it can compute them under encryption or
 * tell what they disclose. Each means what Spark's function of that name means.
 */
public enum Builtin {
  ADD("+", 2),
  SUBTRACT("-", 2),
  MULTIPLY("*", 2),
  DIVIDE("/", 2),
  DIV("div", 2),
  REMAINDER("%", 2),
  PMOD("pmod", 2),
  TRY_ADD("try_add", 2),
  TRY_SUBTRACT("try_subtract", 2),
  TRY_MULTIPLY("try_multiply", 2),
  TRY_DIVIDE("try_divide", 2),
  NEGATE("negative", 1),
  ABS("abs", 1),
  SIGN("sign", 1),
  SQRT("sqrt", 1),
  CBRT("cbrt", 1),
  EXP("exp", 1),
  LN("ln", 1),
  LOG2("log2", 1),
  LOG10("log10", 1),
  LOG("log", 2),
  POWER("pow", 2),
  SIN("sin", 1),
  COS("cos", 1),
  TAN("tan", 1),
  ROUND("round", 2),
  BROUND("bround", 2),
  FLOOR("floor", 1),
  CEIL("ceil", 1),
  WIDTH_BUCKET("width_bucket", 4),
  GREATEST("greatest", 2, Integer.MAX_VALUE),
  LEAST("least", 2, Integer.MAX_VALUE),
  IS_NAN("isnan", 1),
  NANVL("nanvl", 2),
  YEAR("year", 1),
  MONTH("month", 1),
  DATE_ADD("date_add", 2),
  DATE_SUB("date_sub", 2),
  DATE_DIFF("datediff", 2),
  EQUAL("=", 2),
  EQUAL_NULL_SAFE("<=>", 2),
  LESS("<", 2),
  LESS_OR_EQUAL("<=", 2),
  GREATER(">", 2),
  GREATER_OR_EQUAL(">=", 2),
  IN("in", 2, Integer.MAX_VALUE),
  NOT("not", 1),
  AND("and", 2),
  OR("or", 2),
  IS_NULL("isnull", 1),
  IS_NOT_NULL("isnotnull", 1),
  /** Conditions and their results alternate, and an odd last operand is the ELSE. */
  CASE("case", 2, Integer.MAX_VALUE),
  COALESCE("coalesce", 1, Integer.MAX_VALUE),
  CAST("cast", 1),
  TRY_CAST("try_cast", 1),
  /** Gives its clear operand, or NULL where that fails. */
  TRIED("tried", 1),
  /** Gives true where its clear operand fails, and otherwise false. */
  FAILS("fails", 1),
  /** Ends the query with a message, wherever it is evaluated. It may have any type. */
  RAISE("raise_error", 1);

  private final String sqlName;
  private final int leastOperands;
  private final int mostOperands;

  Builtin(String sqlName, int operands) {
    this(sqlName, operands, operands);
  }

  Builtin(String sqlName, int leastOperands, int mostOperands) {
    this.sqlName = sqlName;
    this.leastOperands = leastOperands;
    this.mostOperands = mostOperands;
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean takes(int operands) {
    return operands >= leastOperands && operands <= mostOperands;
  }

  /** Returns the function that a try_ function guards, or else this one. */
  public Builtin withoutTry() {
    return switch (this) {
      case TRY_ADD -> ADD;
      case TRY_SUBTRACT -> SUBTRACT;
      case TRY_MULTIPLY -> MULTIPLY;
      case TRY_DIVIDE -> DIVIDE;
      case TRY_CAST -> CAST;
      default -> this;
    };
  }
}
