package io.authcsher.audit.internal.scheme;

import java.util.UUID;

/** Names a record's place in a dataset. A part's id is drawn anew for every attempt to write it. */
public record Index(UUID part, int row) {}
