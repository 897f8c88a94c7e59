/**
 * The last step blinds the sums, so that the application can read each group's total and nothing
 * else.
 */
package io.authcsher.lake.internal.consumer.release;
