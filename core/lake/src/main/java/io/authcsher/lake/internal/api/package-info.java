/** Implements the entry points of {@link io.authcsher.lake}. */
package io.authcsher.lake.internal.api;
