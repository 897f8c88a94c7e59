/**
 * The table format. A table is a signed log of commits, which list files of shares and of clear
 * columns.
 */
package io.authcsher.lake.internal.table;
