/** Has the commands of the companion schemes: audit, dataflow and pool. */
package io.authcsher.cli.companion;
