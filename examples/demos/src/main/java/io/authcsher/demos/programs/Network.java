package io.authcsher.demos.programs;

import io.authcsher.dataflow.Secret;

/**
 * Evaluates a neural network with one hidden layer, in plain Java. Each neuron's bias follows its
 * weights.
 */
public final class Network {
  public static final int HIDDEN = 17;
  public static final int CLASSES = 2;

  private Network() {}

  public static double[] scores(
      @Secret double[] features,
      @Secret(stored = true) double[] first,
      @Secret(stored = true) double[] second) {
    return layer(rectified(layer(features, first, HIDDEN)), second, CLASSES);
  }

  public static double[] layer(double[] inputs, double[] weights, int neurons) {
    double[] outputs = new double[neurons];
    for (int neuron = 0; neuron < neurons; neuron++) {
      int row = neuron * (inputs.length + 1);
      double sum = weights[row + inputs.length];
      for (int input = 0; input < inputs.length; input++) {
        sum += weights[row + input] * inputs[input];
      }
      outputs[neuron] = sum;
    }
    return outputs;
  }

  public static double[] rectified(double[] values) {
    double[] positive = new double[values.length];
    for (int at = 0; at < values.length; at++) {
      positive[at] = values[at] > 0 ? values[at] : 0;
    }
    return positive;
  }
}
