package io.authcsher.dataflow;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Generates random methods in the supported subset. Doubles stay small multiples of a quarter, so
 * that both kinds of arithmetic are exact.
 */
record ProgramGenerator(Random random) {
  static final String HELPERS =
      """
      static int larger(int a, int b) { if (a > b) { return a; } return b; }
      static long mix(long a, int b) { return a * 31 - larger(b, 7); }
      static void bump(int[] values, int at, int by) { values[at] += by; }
      """;

  String method(String name) {
    return """
    public static long[] %s(@Secret int a, @Secret long b, @Secret double c, @Secret int[] v, int n) {
      int x = %d; long y = b; double z = c; int[] w = new int[3]; int i = 0;
      %s
      return new long[] {x, y, (long) (z * 4), w[0], w[1], v[2], a};
    }
    """
        .formatted(name, random.nextInt(9), statements(5, 2));
  }

  private String statements(int count, int depth) {
    return Stream.generate(() -> statement(depth)).limit(count).collect(Collectors.joining("\n"));
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth == 0 ? 7 : 11)) {
      case 0 -> "x = " + integer(2) + ";";
      case 1 -> "y = " + pick("y * ", "y - ", "mix(y, x) + ", "b * b + ") + integer(1) + ";";
      case 2 ->
          "z = "
              + pick(
                  "z + c",
                  "-z + 0.25",
                  "c * 2 - z",
                  "z + n",
                  "z * -1 + larger(n, 2)",
                  "(z > 1.5 ? 0.5 : 0.75) * 4")
              + ";";
      case 3 -> pick("w", "v") + "[(i + n) % 3] = " + integer(1) + ";";
      case 4 -> "bump(" + pick("w", "v") + ", n & 1, " + integer(1) + ");";
      case 5 -> "{ int t = x; x = a; a = t; }";
      case 6 -> pick("x++;", "{ int[] t = w; w = v; v = t; }");
      case 7, 8 ->
          "if ("
              + condition()
              + ") { "
              + statements(2, depth - 1)
              + " } else { "
              + statement(depth - 1)
              + " }";
      case 9 ->
          "for (int k%d = 0; k%1$d < n; k%1$d++) { i++; %s if (%s) break; }"
              .formatted(depth, statements(2, depth - 1), condition());
      default ->
          "switch ("
              + pick("n", "x")
              + ") { case 1: "
              + statement(0)
              + " case 2: "
              + statement(0)
              + " break; default: "
              + statement(0)
              + " }";
    };
  }

  private String condition() {
    String comparison = pick(" < ", " <= ", " == ", " != ", " >= ", " > ");
    return pick(
        integer(1) + comparison + integer(1),
        "y" + comparison + integer(0),
        "z" + comparison + "c - 1",
        "x > 0 && i" + comparison + "n");
  }

  private String integer(int depth) {
    if (depth == 0) {
      return pick(
          "a",
          "x",
          "n",
          "v[i % 3]",
          "w[1]",
          "(int) y",
          "(int) z",
          "(" + (random.nextInt(200) - 100) + ")",
          "2000000000",
          "(n << 2 ^ i / 2)");
    }
    return random.nextInt(5) == 0
        ? "larger(" + integer(depth - 1) + ", -" + integer(0) + ")"
        : "(" + integer(depth - 1) + pick(" + ", " - ", " * ") + integer(depth - 1) + ")";
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
