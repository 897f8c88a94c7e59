package io.authcsher.he;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.UUID;

/**
 * Holds the public evaluation keys that give a ciphertext new levels. They take 5 GB, in native
 * memory and when written, and one bootstrap takes minutes.
 */
public final class BootstrapKey extends Handle {
  /** Bootstrapping keeps every slot. */
  public static final int SLOTS = 1 << 15;

  /**
   * This bounds the error that is added to each slot. It is five times the worst seen, which was at
   * values near one.
   */
  public static final double SLOT_ERROR = 0x1p-18;

  /** A bootstrapped ciphertext has this many limbs. */
  static final int LIMBS_AFTER = 14;

  private static final String MAGIC = "ACBK";
  private static final int RING_BITS = 16;
  private static final int LIMBS = 33;

  /** Claims the memory of a whole key, which the caller then fills in or closes. */
  private BootstrapKey(UUID keyId) {
    super(bootstrappingContext(), keyId, reserve());
  }

  /**
   * Returns the one context whose ciphertexts can be bootstrapped, and so every key's {@link
   * #context}.
   */
  public static Context bootstrappingContext() {
    return Context.of(RING_BITS, LIMBS);
  }

  /** The secret key must be of {@link #bootstrappingContext}. */
  public static BootstrapKey generate(SecretKey secret) {
    if (!secret.context().equals(bootstrappingContext())) {
      throw new IllegalArgumentException("the secret key is not of the bootstrapping context");
    }
    BootstrapKey key = new BootstrapKey(secret.keyId());
    try {
      return key.callWith(
          secret,
          (self, with) -> {
            generateInto(self, with);
            return key;
          });
    } catch (RuntimeException | Error e) {
      key.close();
      throw e;
    }
  }

  /**
   * Reads one key, and leaves the stream open just past it.
   *
   * @throws MalformedDataException if the bytes are not a whole key, or a word is out of range
   */
  public static BootstrapKey read(InputStream in) throws IOException {
    Header header = Header.read(in.readNBytes(Header.BYTES), MAGIC, "bootstrapping key");
    header.requireContext(bootstrappingContext());
    BootstrapKey key = new BootstrapKey(header.keyId());
    try {
      byte[] piece = new byte[pieceBytes()];
      for (int left = pieces(); left > 0; left--) {
        if (in.readNBytes(piece, 0, piece.length) < piece.length) {
          throw new MalformedDataException("the bootstrapping key is cut short");
        }
        key.run(self -> readPiece(self, piece));
      }
      key.run(BootstrapKey::finishReading);
      return key;
    } catch (IOException | RuntimeException | Error e) {
      key.close();
      throw e;
    }
  }

  /** Writes a header and then each polynomial of each evaluation key. Leaves the stream open. */
  public void write(OutputStream out) throws IOException {
    byte[] header = new byte[Header.BYTES];
    Header.write(header, MAGIC, this);
    out.write(header);
    byte[] piece = new byte[pieceBytes()];
    for (int i = 0; i < pieces(); i++) {
      int index = i;
      run(self -> writePiece(self, index, piece));
      out.write(piece);
    }
  }

  /**
   * Returns the real parts of the slots, rescaled and with {@link #LIMBS_AFTER} limbs. They must be
   * in [-1, 1]: nothing can check that, and larger ones lose precision.
   *
   * @throws IllegalArgumentException if fewer than two limbs are left once a product is rescaled
   */
  public Ciphertext bootstrap(Ciphertext ciphertext) {
    return new Ciphertext(this, callWith(ciphertext, BootstrapKey::refresh));
  }

  private static native long reserve();

  private static native void generateInto(long reserved, long secret);

  private static native int pieces();

  private static native int pieceBytes();

  private static native void readPiece(long reserved, byte[] piece);

  private static native void finishReading(long reserved);

  private static native void writePiece(long key, int index, byte[] piece);

  private static native long refresh(long key, long ciphertext);
}
