package io.authcsher.audit.internal.dataset;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;
import static io.authcsher.lake.internal.common.codec.Codecs.listWithNulls;

import io.authcsher.audit.internal.scheme.Cipher;
import io.authcsher.audit.internal.scheme.Encryptor;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import io.authcsher.lake.internal.common.store.Store;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the two objects of each part: its clear columns, which are all that a verifier
 * reads, and its ciphers.
 */
public record Parts(Store store, Layout layout, Scheme scheme) {
  static final int MAX_ROWS = 4096;
  static final int MAX_BYTES = 64 << 20;

  static final Codec<List<List<@Nullable String>>> ROWS = list(listWithNulls(TEXT));
  private static final Codec<List<List<@Nullable String>>> CLEAR = ROWS.inField("rows");

  Manifest.Part write(List<List<@Nullable String>> clear, Encryptor.Part encrypted) {
    byte[] texts = Format.AUDIT_CLEAR.encode(CLEAR, clear);
    byte[] ciphers =
        Format.AUDIT_CIPHERS.encode(
            ID, encrypted.id(), encrypted.ciphers().stream().map(scheme::toBytes).toList());
    store.createFresh(clearName(encrypted.id()), texts);
    store.createFresh(ciphersName(encrypted.id()), ciphers);
    return new Manifest.Part(encrypted.id(), clear.size(), Sha256.hex(texts), Sha256.hex(ciphers));
  }

  List<List<@Nullable String>> clearOf(Manifest.Part part) {
    List<List<@Nullable String>> rows =
        Format.AUDIT_CLEAR.decode(read(clearName(part.id()), part.clearHash()), CLEAR).header();
    if (rows.size() != part.rows()
        || rows.stream().anyMatch(row -> row.size() != layout.clear().size())) {
      throw Format.AUDIT_CLEAR.damaged();
    }
    return rows;
  }

  List<Cipher> ciphersOf(Manifest.Part part) {
    List<byte[]> rows =
        Format.AUDIT_CIPHERS.decode(read(ciphersName(part.id()), part.ciphersHash()), ID).parts();
    if (rows.size() != part.rows()
        || rows.stream().anyMatch(row -> row.length != scheme.cipherBytes())) {
      throw Format.AUDIT_CIPHERS.damaged();
    }
    return rows.stream().map(scheme::read).toList();
  }

  private byte[] read(String name, String hash) {
    return store
        .read(name, 0, MAX_BYTES)
        .filter(bytes -> Sha256.hex(bytes).equals(hash))
        .orElseThrow(
            () ->
                new IntegrityException(
                    "The dataset's file %s is missing, or is not the one that its owner signed. Restore it from a backup."
                        .formatted(name)));
  }

  /**
   * Returns the folder of a write's parts. Each write has its own, so that a failed one can be
   * deleted whole.
   */
  static String folderOf(UUID dataset) {
    return "audit/" + dataset;
  }

  private String clearName(UUID part) {
    return folderOf(scheme.dataset) + "/" + part + ".clear";
  }

  private String ciphersName(UUID part) {
    return folderOf(scheme.dataset) + "/" + part + ".ciphers";
  }
}
