/** The third step joins shares and masks into encrypted values, and computes the query's sums. */
package io.authcsher.lake.internal.consumer.evaluate;
