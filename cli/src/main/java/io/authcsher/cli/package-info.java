/** Starts the command line, and turns failures into messages and exit codes. */
package io.authcsher.cli;
