package io.authcsher.dataflow.internal.server;

import java.util.List;

/** What every compiled class implements. */
public interface Compiled {
  /** Returns the result's ciphertexts. */
  List<byte[]> run(Run run);
}
