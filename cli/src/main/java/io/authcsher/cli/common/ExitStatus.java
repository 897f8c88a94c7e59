package io.authcsher.cli.common;

/** Names the codes that a command ends with when it does not succeed. */
public final class ExitStatus {
  public static final int FAILURE = 1;
  public static final int BAD_INPUT = 2;
  public static final int FAILED_CHECK = 3;
  public static final int DENIED = 4;

  private ExitStatus() {}
}
