/** Opens the user's files in any format, as the reader options say. */
package io.authcsher.cli.input;
