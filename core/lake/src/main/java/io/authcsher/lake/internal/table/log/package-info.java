/** Commits and checkpoints, and the versions that readers rebuild from them. */
package io.authcsher.lake.internal.table.log;
