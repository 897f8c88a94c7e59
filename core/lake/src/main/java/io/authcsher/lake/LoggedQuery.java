package io.authcsher.lake;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A query that an application asked of a producer's records.
 *
 * @param query as the application wrote it, up to 70,000 characters. Escape it before showing it.
 * @param columns the protected ones that it used, by their first names
 * @param rule absent if the application had no grant
 * @param outcome what the answer disclosed, or why it was refused
 * @param epsilon what it spent of this producer's budget, if it was charged
 * @param budgetLeft what the application had left afterwards, if the rule has a budget
 */
public record LoggedQuery(
    Instant time,
    String application,
    String consumer,
    UUID request,
    String query,
    List<String> columns,
    @Nullable Rule rule,
    boolean released,
    String outcome,
    @Nullable BigDecimal epsilon,
    @Nullable BigDecimal budgetLeft) {}
