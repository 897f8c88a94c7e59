/** Implements the interfaces of {@link io.authcsher.lake}. */
package io.authcsher.lake.internal.api;
