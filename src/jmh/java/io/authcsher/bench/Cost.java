package io.authcsher.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** The CPU time of all processes, and the elapsed time, in seconds. */
record Cost(double cpu, double elapsed) {
  static Cost of(Runnable work) {
    double cpu = CpuTime.micros();
    long start = System.nanoTime();
    work.run();
    double elapsed = (double) (System.nanoTime() - start) / 1e9;
    return new Cost((CpuTime.micros() - cpu) / 1e6, elapsed);
  }

  static Cost median(List<Cost> costs) {
    return new Cost(median(costs, Cost::cpu), median(costs, Cost::elapsed));
  }

  Cost minus(Cost other) {
    return new Cost(cpu - other.cpu, elapsed - other.elapsed);
  }

  private static double median(List<Cost> costs, ToDoubleFunction<Cost> part) {
    return costs.stream().mapToDouble(part).sorted().toArray()[costs.size() / 2];
  }
}
