package io.authcsher.lake.internal.consumer.arrange;

import io.authcsher.lake.internal.table.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says which records a read wants, and which of their clear values.
 *
 * @param groupBy the columns in which all records of a block or a sum are equal
 * @param listed the columns that give a list of values for each block
 */
public record Wanted(
    Table table, @Nullable Picks picks, List<Integer> groupBy, List<Integer> listed) {}
