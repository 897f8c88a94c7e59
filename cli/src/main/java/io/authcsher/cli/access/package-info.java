/** Has the commands for homes, keys and grants. */
package io.authcsher.cli.access;
