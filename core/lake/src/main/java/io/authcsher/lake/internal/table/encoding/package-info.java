/** Turns a protected column's values into fixed-point digits and bins, and back. */
package io.authcsher.lake.internal.table.encoding;
