package io.authcsher.spark.internal.exec;

import io.authcsher.lake.internal.kernel.query.PlannedQuery;
import io.authcsher.spark.internal.input.Input;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds what the consumer needs to run a query.
 *
 * @param withheld why the result may not leave the consumer, or null if it may
 */
public record CompiledQuery(
    PlannedQuery.Compiled compiled, List<Input> inputs, @Nullable String withheld) {}
