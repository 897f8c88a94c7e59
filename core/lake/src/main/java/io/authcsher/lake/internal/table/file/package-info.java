/** A commit's description of a file, and the layout of the file's shares and index. */
package io.authcsher.lake.internal.table.file;
