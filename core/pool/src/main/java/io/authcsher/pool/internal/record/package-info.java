/** Encodes, encrypts and stores a pool's records. */
package io.authcsher.pool.internal.record;
