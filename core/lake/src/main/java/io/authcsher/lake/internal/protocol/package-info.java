/** The messages that the parties send each other. */
package io.authcsher.lake.internal.protocol;
