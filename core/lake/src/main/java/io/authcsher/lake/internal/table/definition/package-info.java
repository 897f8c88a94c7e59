/**
 * A table's definition: the options that describe its columns, and the changes that its schema
 * allows.
 */
package io.authcsher.lake.internal.table.definition;
