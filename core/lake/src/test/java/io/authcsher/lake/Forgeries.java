package io.authcsher.lake;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.provider.Arguments;

/** Turns named forgeries into the arguments of a parameterized test. */
public final class Forgeries {
  private Forgeries() {}

  /** Returns each forgery twice: for a batched table, and for an unbatched one. */
  public static Stream<Arguments> batchedAndNot(Map<String, ?> forgeries) {
    return forgeries.entrySet().stream()
        .map(forgery -> Named.of(forgery.getKey(), forgery.getValue()))
        .flatMap(forgery -> Stream.of(Arguments.of(forgery, true), Arguments.of(forgery, false)));
  }
}
