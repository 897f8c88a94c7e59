/** The column functions, which compute on the ciphertexts in the rows of a job. */
package io.authcsher.lake.internal.kernel.columns;
