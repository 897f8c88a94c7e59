/** Defines requests and responses. */
package io.authcsher.pool.internal.message;
