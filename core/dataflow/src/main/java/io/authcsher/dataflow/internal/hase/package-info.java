/** Implements the two homomorphic authenticated symmetric encryption schemes. */
package io.authcsher.dataflow.internal.hase;
