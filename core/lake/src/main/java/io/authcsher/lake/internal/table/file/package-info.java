/** What a commit says of a file, and the layout of its shares and its index. */
package io.authcsher.lake.internal.table.file;
