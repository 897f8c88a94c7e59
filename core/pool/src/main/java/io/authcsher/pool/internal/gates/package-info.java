/** Builds the circuits of a compact search from gates on encrypted bits. */
package io.authcsher.pool.internal.gates;
