package io.authcsher.lake.internal.consumer.release;

import io.authcsher.lake.internal.common.crypto.DiscreteLaplace;
import io.authcsher.lake.internal.common.crypto.Secret;
import java.util.Map;

/**
 * The noise and the locks that a merger puts on the groups of one input under a rule. None of it
 * may leave the consumer.
 *
 * @param seed fixes the noise, so that a repeated task releases no second sample of it
 * @param multipliers those of every {@link CountLock}'s label
 * @param labelsOfNone for each lock that also opens for a count of zero, that count's label
 * @param rows the measure that counts a group's rows, which no encrypted count can exceed, or -1 if
 *     there is no lock
 * @param noises by measure
 */
public record Veil(
    Secret seed,
    int leastGroup,
    long[] multipliers,
    Map<Integer, Integer> labelsOfNone,
    int rows,
    Map<Integer, DiscreteLaplace> noises) {}
