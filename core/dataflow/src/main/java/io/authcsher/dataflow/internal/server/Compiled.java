package io.authcsher.dataflow.internal.server;

import java.util.List;

/** Every compiled class implements this interface. */
public interface Compiled {
  /** Returns the result's ciphertexts. */
  List<byte[]> run(Run run);
}
