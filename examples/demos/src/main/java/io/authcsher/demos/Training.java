package io.authcsher.demos;

import io.authcsher.demos.programs.Network;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Trains the weights of a {@link Network} by stochastic gradient descent on the squared error. */
record Training(double[] first, double[] second) {
  private static final int EPOCHS = 60;
  private static final double RATE = 0.01;

  static Training of(List<double[]> features, List<Double> labels, List<Integer> used) {
    Random random = new Random(1);
    Training weights =
        new Training(
            random
                .doubles((long) Network.HIDDEN * (features.get(0).length + 1), -0.2, 0.2)
                .toArray(),
            random.doubles((long) Network.CLASSES * (Network.HIDDEN + 1), -0.2, 0.2).toArray());
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      used.forEach(at -> weights.learn(features.get(at), labels.get(at).intValue()));
    }
    return weights;
  }

  private void learn(double[] features, int label) {
    double[] hidden = Network.rectified(Network.layer(features, first, Network.HIDDEN));
    double[] errors = Network.layer(hidden, second, Network.CLASSES);
    errors[label] -= 1;
    double[] blame = descend(second, hidden, errors);
    Arrays.setAll(blame, neuron -> hidden[neuron] > 0 ? blame[neuron] : 0);
    var unused = descend(first, features, blame);
  }

  /** Returns each input's share of the errors. */
  private static double[] descend(double[] weights, double[] inputs, double[] errors) {
    double[] blame = new double[inputs.length];
    for (int neuron = 0; neuron < errors.length; neuron++) {
      int row = neuron * (inputs.length + 1);
      for (int input = 0; input < inputs.length; input++) {
        blame[input] += errors[neuron] * weights[row + input];
        weights[row + input] -= RATE * errors[neuron] * inputs[input];
      }
      weights[row + inputs.length] -= RATE * errors[neuron];
    }
    return blame;
  }
}
