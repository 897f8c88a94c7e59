/** Makes requests and opens responses with a requester's secrets. */
package io.authcsher.pool.internal.requester;
