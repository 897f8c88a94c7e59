package io.authcsher.demos.programs;

import io.authcsher.dataflow.Secret;

/** Applies a shop's discount ladder, in plain Java. Compiling hides its thresholds and rates. */
public final class Checkout {
  private Checkout() {}

  public static double total(@Secret double[] prices) {
    double sum = 0;
    for (double price : prices) {
      sum += price;
    }
    if (sum > 500) {
      return sum * 0.90;
    }
    return sum > 250 ? sum * 0.95 : sum;
  }
}
