package io.authcsher.query.plan;

/**
 * The settings of the compiling session that change what a function returns. ANSI mode is not among
 * them, since each {@link Expression.Call} has its own.
 *
 * @param decimalPrecisionLoss true if a decimal result may give up scale to keep its whole digits
 */
public record Dialect(String timeZone, boolean decimalPrecisionLoss) {}
