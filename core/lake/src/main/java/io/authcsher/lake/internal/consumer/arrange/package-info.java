/** The first step chooses records, and gives each a slot in a ciphertext. */
package io.authcsher.lake.internal.consumer.arrange;
