package io.authcsher.spark.internal.compile.remainder;

/** The kinds of value in an encoded plan. They are stored, so none may change its meaning. */
final class PlanTags {
  static final int NULL = 0;
  static final int BOOLEAN = 1;
  static final int BYTE = 2;
  static final int SHORT = 3;
  static final int INT = 4;
  static final int LONG = 5;
  static final int FLOAT = 6;
  static final int DOUBLE = 7;
  static final int CHARACTER = 8;
  static final int WORD = 9;
  static final int TEXT = 10;
  static final int BYTES = 11;
  static final int DECIMAL = 12;
  static final int INTERVAL = 13;
  static final int TYPE = 14;
  static final int ID = 15;
  static final int NONE = 16;
  static final int SOME = 17;
  static final int LIST = 18;
  static final int PAIR = 19;
  static final int OPTIONS = 20;
  static final int MODE = 21;
  static final int OBJECT = 22;
  static final int NODE = 23;
  static final int COLUMN = 24;
  static final int ALIAS = 25;
  static final int LEAF = 26;

  private PlanTags() {}
}
