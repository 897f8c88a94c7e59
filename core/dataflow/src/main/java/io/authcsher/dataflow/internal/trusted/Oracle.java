package io.authcsher.dataflow.internal.trusted;

import java.util.List;

/** A server asks the trusted module through this interface, wherever the module runs. */
public interface Oracle {
  int MAX_CALLS = 64;

  /**
   * Returns a reply for each call. All calls are for the program of that encrypted conversion data.
   */
  List<Reply> answer(byte[] conversionData, List<Call> calls);
}
