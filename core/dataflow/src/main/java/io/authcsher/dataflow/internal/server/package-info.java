/** Runs a compiled program without any key. */
package io.authcsher.dataflow.internal.server;
