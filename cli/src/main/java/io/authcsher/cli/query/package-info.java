/** Has the commands that ask queries and open their results. */
package io.authcsher.cli.query;
