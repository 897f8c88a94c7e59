/** Has the commands that store, read and maintain tables. */
package io.authcsher.cli.table;
