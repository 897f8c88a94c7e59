/**
 * The interface between the lake and a query engine's connector. The connector converts the
 * engine's plans, types and rows, and runs tasks. All that does not depend on the engine is behind
 * this interface, which starts at {@link io.authcsher.lake.internal.kernel.Kernel}. It may change
 * in any release.
 *
 * <p>Its types come in groups, one for each job:
 *
 * <ul>
 *   <li><b>Settings and names.</b> {@code Settings} and {@code S3aSettings} say where a home is.
 *       {@code Lake} keeps the bare names, and a {@code Location} is where a table lies. {@code
 *       Place} and {@code Companion} find the companion schemes' data and keys.
 *   <li><b>Tables and snapshots.</b> A {@code Snapshot} is the version that an {@code AsOf} chose:
 *       its {@code Head}, its {@code Schema}, and each {@code DataFile} with the ranges that prune
 *       it. {@code TableOptions} and {@code SchemaEditor} define and alter a table.
 *   <li><b>Writing and committing.</b> An {@code OwnTable} plans a {@code Transaction} or a {@code
 *       RecordChange}. Tasks run its {@code WriteTask}, and the driver commits their files. The
 *       engine implements {@code Source} to describe the records, and {@code Workers} to spread a
 *       deletion.
 *   <li><b>Scanning.</b> A {@code RecordScan} gives records and a {@code BlockScan} ciphertexts, as
 *       the {@code ReadOptions} say. The engine implements {@code Condition}. A {@code TableRead}
 *       names the files and columns that a scan takes.
 *   <li><b>Exact queries.</b> {@code Forecast}, {@code Rules} and {@code Safeguards} serve the
 *       compiler. A {@code Recipient} clears each run and makes a {@code PlannedQuery}, whose
 *       {@code QueryTasks} retrieve and merge. The engine implements {@code QueryInput} and {@code
 *       InputRows} to give the clear rows.
 *   <li><b>Opening results.</b> With an application's {@code Opener}, a {@code SignedResult}
 *       becomes a {@code VerifiedResult}, and that an {@code OpenedQuery} or {@code ResultRows}.
 *   <li><b>Asking the query service.</b> {@code RemoteQueries} sends a {@code Submission}, and
 *       gives the engine the verified result to finish.
 *   <li><b>Column functions.</b> A {@code Calculator} combines and aggregates encrypted cells, and
 *       applies a {@code RecordFunction} to them. A {@code Value} is one such cell.
 * </ul>
 *
 * <p>An engine sends its tasks only {@code Settings}, {@code WriteTask}, {@code Workers.Task}, the
 * two scans, {@code QueryInput.Pass}, {@code QueryTasks} and {@code RecordFunction}. They are
 * serializable, and hold no party's keys.
 *
 * <p>{@code ArchitectureTest} lists every type of the interface, with a few helpers for text,
 * options and JSON, and fails if the connector uses any other.
 */
package io.authcsher.lake.internal.kernel;
