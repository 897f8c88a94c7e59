package io.authcsher.query.plan;

import java.util.Locale;

/** The SQL type of an expression. Precision and scale are zero except for decimals. */
public record Type(Kind kind, int precision, int scale) {
  public static final int MAX_PRECISION = 38;

  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type INT = of(Kind.INT);
  public static final Type LONG = of(Kind.LONG);
  public static final Type FLOAT = of(Kind.FLOAT);
  public static final Type DOUBLE = of(Kind.DOUBLE);
  public static final Type STRING = of(Kind.STRING);
  public static final Type OTHER = of(Kind.OTHER);

  public enum Kind {
    BOOLEAN("boolean"),
    BYTE("tinyint"),
    SHORT("smallint"),
    INT("int"),
    LONG("bigint"),
    FLOAT("float"),
    DOUBLE("double"),
    DECIMAL("decimal"),
    DATE("date"),
    TIMESTAMP("timestamp"),
    TIMESTAMP_NTZ("timestamp_ntz"),
    STRING("string"),
    BINARY("binary"),
    /** Any other type, such as an array. Only opaque expressions can use it. */
    OTHER("other");

    private final String sqlName;

    Kind(String sqlName) {
      this.sqlName = sqlName;
    }

    /** Returns the name in SQL, which encoded plans use too. */
    public String sqlName() {
      return sqlName;
    }
  }

  public Type {
    boolean valid =
        kind == Kind.DECIMAL
            ? precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision
            : precision == 0 && scale == 0;
    if (!valid) {
      throw new IllegalArgumentException("no such type");
    }
  }

  public static Type of(Kind kind) {
    return new Type(kind, 0, 0);
  }

  public static Type decimal(int precision, int scale) {
    return new Type(Kind.DECIMAL, precision, scale);
  }

  public boolean isFloating() {
    return kind == Kind.FLOAT || kind == Kind.DOUBLE;
  }

  public boolean isInteger() {
    return kind == Kind.BYTE || kind == Kind.SHORT || kind == Kind.INT || kind == Kind.LONG;
  }

  /** Returns true for integers and decimals. */
  public boolean isExact() {
    return isInteger() || kind == Kind.DECIMAL;
  }

  public boolean isNumber() {
    return isExact() || isFloating();
  }

  public boolean isDateOrTime() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.TIMESTAMP_NTZ;
  }

  @Override
  public String toString() {
    String name = kind.sqlName.toUpperCase(Locale.ROOT);
    return kind == Kind.DECIMAL ? name + "(" + precision + "," + scale + ")" : name;
  }
}
