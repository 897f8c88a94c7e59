package io.authcsher.lake.internal.table.schema;

import io.authcsher.lake.internal.common.store.Location;
import java.util.UUID;

/** Holds what a task needs to know of a table, besides its own files. */
public record Table(Location location, UUID id, Schema schema) {}
