package io.authcsher.query.plan;

/** Ends a query. Its message is for the user, and names the cause and a remedy. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 200;

  private final String advice;

  public Refusal(String message) {
    this(message, "");
  }

  private Refusal(String message, String advice) {
    super(message);
    this.advice = advice;
  }

  /**
   * Returns what keeps one expression from running encrypted and how to change that, or else "".
   */
  public String advice() {
    return advice;
  }

  public static Refusal ofQuery(String cause, String remedy) {
    return new Refusal("The query cannot run on protected data: %s. %s".formatted(cause, remedy));
  }

  public static Refusal of(String part, String cause, String remedy) {
    String shown = part.length() > MAX_QUOTED ? part.substring(0, MAX_QUOTED) + "..." : part;
    return new Refusal(
        "'%s' cannot run on protected data: %s. %s".formatted(shown, cause, remedy),
        "As to '%s', %s. %s".formatted(shown, cause, remedy));
  }
}
