/** A table's columns, and the shape of its stripes. */
package io.authcsher.lake.internal.table.schema;
