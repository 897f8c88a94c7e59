package io.authcsher.pool.internal.requester;

import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codecs;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import io.authcsher.lake.internal.text.Text;
import io.authcsher.pool.internal.message.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Notes which response was opened for each request, because every further response would be another
 * probe of the key. The notes are in memory until the key has a file, and then beside that file.
 */
final class OpenedRequests {
  private final Map<String, byte[]> unsaved = new HashMap<>();
  private @Nullable Store folder;

  /** Keeps the notes beside that key file from now on, unless the key has an earlier file. */
  synchronized void keepBeside(Path keyFile) {
    if (folder == null) {
      Store beside = new LocalStore(folderOf(keyFile));
      unsaved.forEach(beside::createFresh);
      unsaved.clear();
      folder = beside;
    }
  }

  /** Throws if another response came first. The same one may be opened again, and shows no more. */
  synchronized void claim(Response response) {
    String request = response.header().request().toString();
    byte[] note = Format.POOL_OPENED.encode(Codecs.BYTES, Sha256.of(response.toBytes()), List.of());
    if (!Arrays.equals(note, firstNote(request, note))) {
      throw new IntegrityException(
          "Another response to this request was opened already, and a request is answered only"
              + " once. Ask again.");
    }
  }

  private byte[] firstNote(String request, byte[] note) {
    if (folder == null) {
      return unsaved.computeIfAbsent(request, absent -> note);
    }
    return folder.create(request, note)
        ? note
        : folder.read(request, 0, note.length).orElseThrow(Format.POOL_OPENED::damaged);
  }

  /** Links are followed, so that every name of a key file leads to the same notes. */
  private static Path folderOf(Path keyFile) {
    try {
      Path file = keyFile.toRealPath();
      return file.resolveSibling(file.getFileName() + ".opened");
    } catch (IOException e) {
      throw new AuthCsherException(
          "Could not find the key file %s (%s). Check its path and permissions."
              .formatted(Text.quote(keyFile), e),
          e);
    }
  }
}
