/** Splits a digit into the keeper's share and the consumer's mask, and computes its tags. */
package io.authcsher.lake.internal.scheme.shares;
