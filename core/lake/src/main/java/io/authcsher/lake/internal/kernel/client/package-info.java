/** An application's way to ask the consumer's query service, in place of running a query itself. */
package io.authcsher.lake.internal.kernel.client;
