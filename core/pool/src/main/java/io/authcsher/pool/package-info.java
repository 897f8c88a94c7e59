/**
 * This package has pools of records that are encrypted for different requesters, after Checri et
 * al. A server searches them all without learning whose they are, and each requester gets an answer
 * over their own. The server is trusted to follow the protocol. Start at {@link
 * io.authcsher.pool.Pool}.
 */
package io.authcsher.pool;
