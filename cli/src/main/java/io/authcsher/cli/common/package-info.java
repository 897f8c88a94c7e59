/** Has what the commands share: the home, output formats, progress and a local Spark session. */
package io.authcsher.cli.common;
