package io.authcsher.spark.internal.exec;

import io.authcsher.spark.internal.input.Input;
import io.authcsher.spark.internal.rules.Rules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the consumer needs to run a query.
 *
 * @param plan the encoded remainder, which the application runs
 * @param withheld why the result may not leave the consumer, or null if it may
 * @param released what the application learns, for the producers' logs
 */
public record CompiledQuery(
    String text,
    byte[] plan,
    List<Input> inputs,
    @Nullable String withheld,
    Rules rules,
    String released) {}
