/** Encrypts inputs and opens results with the owner's key. */
package io.authcsher.dataflow.internal.owner;
