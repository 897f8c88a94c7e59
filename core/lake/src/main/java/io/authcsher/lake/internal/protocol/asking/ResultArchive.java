package io.authcsher.lake.internal.protocol.asking;

import io.authcsher.lake.internal.common.store.LocalStore;
import io.authcsher.lake.internal.common.store.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** The ZIP archive in which the query service sends a result's files. */
public final class ResultArchive {
  private static final Pattern FILE_NAME = Pattern.compile("[\\w-]{1,100}\\.\\w{1,10}");

  /** The service compresses nothing, so a small reply that would fill the disk is refused. */
  private static final class Uncompressed extends ZipInputStream {
    Uncompressed(InputStream reply) {
      super(reply);
    }

    @Override
    public int read(byte[] bytes, int offset, int most) throws IOException {
      int count = super.read(bytes, offset, most);
      if (inf.getBytesWritten() > 2 * inf.getBytesRead()) {
        throw QueryClient.malformed();
      }
      return count;
    }
  }

  private ResultArchive() {}

  public static Store unpack(InputStream reply, Path folder) throws IOException {
    Files.createDirectories(folder);
    try (ZipInputStream files = new Uncompressed(reply)) {
      for (ZipEntry file = files.getNextEntry(); file != null; file = files.getNextEntry()) {
        if (!FILE_NAME.matcher(file.getName()).matches()) {
          throw QueryClient.malformed();
        }
        // A reply that broke off is read again from its start.
        Files.copy(files, folder.resolve(file.getName()), StandardCopyOption.REPLACE_EXISTING);
      }
    } catch (IllegalArgumentException nameIsNoText) {
      throw QueryClient.malformed();
    }
    return new LocalStore(folder);
  }
}
