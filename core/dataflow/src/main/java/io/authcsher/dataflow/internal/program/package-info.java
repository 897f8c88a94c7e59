/** Describes a compiled program, its keys and its tickets. */
package io.authcsher.dataflow.internal.program;
