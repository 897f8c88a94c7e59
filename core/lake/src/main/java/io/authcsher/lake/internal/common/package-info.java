/** Plumbing that knows nothing of tables or parties. */
package io.authcsher.lake.internal.common;
