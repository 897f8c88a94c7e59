/** Implements the trusted module, which follows each run and converts and compares for it. */
package io.authcsher.dataflow.internal.trusted;
