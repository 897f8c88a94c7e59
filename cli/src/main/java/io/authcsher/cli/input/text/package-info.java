/** Reads CSV, Excel and JSON Lines files, and finds the types of their columns. */
package io.authcsher.cli.input.text;
