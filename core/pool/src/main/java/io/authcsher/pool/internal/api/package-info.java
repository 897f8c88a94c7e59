/** Implements the pool's public interfaces. */
package io.authcsher.pool.internal.api;
