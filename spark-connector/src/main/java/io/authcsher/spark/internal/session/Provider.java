package io.authcsher.spark.internal.session;

/** The names by which Spark finds our data source. */
public final class Provider {
  public static final String NAME = "authcsher";

  /** The connector's own reads and writes use this name, which needs no service file. */
  public static final String CLASS_NAME = "io.authcsher.spark.internal.AuthCsherSource";

  private Provider() {}

  public static boolean isOurs(String name) {
    return name.equalsIgnoreCase(NAME) || name.equals(CLASS_NAME);
  }
}
