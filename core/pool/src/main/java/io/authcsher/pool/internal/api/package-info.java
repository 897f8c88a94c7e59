/** Implements the pool's entry points. */
package io.authcsher.pool.internal.api;
