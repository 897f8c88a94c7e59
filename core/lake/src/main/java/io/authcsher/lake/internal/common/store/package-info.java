/** Immutable objects in a folder or in S3. */
package io.authcsher.lake.internal.common.store;
