package io.authcsher.dataflow.internal.trusted;

import java.util.List;

/** What a server asks of the trusted module, wherever that runs. */
public interface Oracle {
  int MAX_CALLS = 64;

  /** A reply for each call, all for the program of that sealed conversion data. */
  List<Reply> answer(byte[] conversionData, List<Call> calls);
}
