package io.authcsher.lake;

import java.util.List;

/**
 * The outcome of erasing a person from a table.
 *
 * @param deleted how many of the producer's records the latest version lost
 * @param droppedVersions true if earlier versions had to go, and can no longer be read
 * @param otherProducers those who must erase the person too. The owner is among them if the log
 *     still has traces.
 */
public record Erasure(long deleted, boolean droppedVersions, List<String> otherProducers) {}
