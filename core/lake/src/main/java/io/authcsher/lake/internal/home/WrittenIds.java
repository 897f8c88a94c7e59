package io.authcsher.lake.internal.home;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.common.store.Store;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An owner's notes of the id that it last wrote to each location. They let it notice when a server
 * puts something else of the owner's there.
 */
public final class WrittenIds {
  private static final Logger LOG = LoggerFactory.getLogger(WrittenIds.class);
  private static final int MAX_NOTE_BYTES = 1 << 10;

  private final Store notes;

  public WrittenIds(Path folder) {
    this.notes = new LocalStore(folder);
  }

  /** A failure is only a warning, since the data is stored by now and the caller gets its id. */
  public void note(Location location, UUID id) {
    try {
      notes.delete(nameOf(location));
      notes.createFresh(
          nameOf(location), Format.WRITTEN_ID.encodeWithChecksum(Codecs.ID, id, List.of()));
    } catch (AuthCsherException e) {
      LOG.warn("Keep the id {}, and give it when you verify. {}", id, e.getMessage());
    }
  }

  public Optional<UUID> at(Location location) {
    return notes
        .read(nameOf(location), 0, MAX_NOTE_BYTES)
        .map(note -> Format.WRITTEN_ID.decodeWithChecksum(note, Codecs.ID).header());
  }

  public boolean isEmpty() {
    return !notes.hasPrefix("", "");
  }

  private static String nameOf(Location location) {
    return Sha256.hex(location.text().getBytes(UTF_8));
  }
}
