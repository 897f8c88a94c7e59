/** Searches a pool without any secret. */
package io.authcsher.pool.internal.server;
