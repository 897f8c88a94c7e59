/** Starts the services and the benchmarks, each in a process of its own. */
package io.authcsher.cli.process;
