/** The second step fetches encrypted shares from the keeper, and folds each into a seal. */
package io.authcsher.lake.internal.consumer.retrieve;
