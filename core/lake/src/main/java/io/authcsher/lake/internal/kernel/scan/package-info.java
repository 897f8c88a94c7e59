/**
 * Reads a table's files in an engine's tasks, as records or as encrypted blocks. A scan is
 * serializable, and holds no key.
 */
package io.authcsher.lake.internal.kernel.scan;
