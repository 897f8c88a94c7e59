/**
 * A connector's way into the lake. {@link io.authcsher.lake.internal.kernel.Kernel} hands out the
 * producer, the consumer and the applications. Their methods take and return the types of the
 * folders table and protocol, which a connector may therefore use too. The interface may change in
 * any release.
 */
package io.authcsher.lake.internal.kernel;
