/** Adds a change to a table's log, unless another writer's commit conflicts with it. */
package io.authcsher.lake.internal.producer.commit;
