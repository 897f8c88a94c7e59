package io.authcsher.lake.internal.common.codec;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Every kind of stored or sent message: a magic, a version, a JSON header and binary parts. Each
 * kind is written in its current version, and read in every version from 1 up to that.
 */
public enum Format {
  COMMIT("ACCM", 2, "commit"),
  SHARES("ACSH", 1, "share file"),
  INDEX("ACIX", 1, "index"),
  SIGNED("ACSG", 1, "signed message"),
  SEAL("ACSL", 2, "seal"),
  CLAIM("ACCL", 1, "claim of a seal"),
  WRAPPED("ACWR", 1, "encrypted message"),
  VALUE("ACEV", 2, "encrypted value"),
  PASS_REQUEST("ACRQ", 1, "pass request"),
  PASS_STREAM("ACPS", 1, "pass stream"),
  ARRANGED_REQUEST("ACAQ", 1, "arranged pass request"),
  PIECE("ACQP", 1, "piece of a signed result"),
  KEYS("ACKY", 1, "key file"),
  CHECKPOINT("ACCP", 1, "part of a checkpoint"),
  RECORD("ACAR", 1, "record of the key authority"),
  BACKUP("ACBU", 1, "backup"),
  RESULT("ACRS", 2, "signed result"),
  VERDICT("ACVD", 1, "note of a verdict"),
  WRITTEN_ID("ACWI", 1, "note of what was written"),
  SUBMITTED_QUERY("ACSQ", 1, "query that a service took"),
  QUERY_END("ACQE", 1, "note of how a query ended"),
  AUDIT_PUBLIC_KEY("ACLK", 1, "public audit key"),
  AUDIT_MANIFEST("ACLM", 1, "manifest of an audit dataset"),
  AUDIT_CLEAR("ACLC", 1, "clear part of an audit dataset"),
  AUDIT_CIPHERS("ACLE", 1, "encrypted part of an audit dataset"),
  AUDIT_RECEIPT("ACLR", 1, "receipt"),
  DATAFLOW_PROGRAM("ACDP", 1, "compiled program"),
  DATAFLOW_ENVELOPE("ACDS", 1, "message for the trusted module"),
  DATAFLOW_INPUT("ACDI", 1, "encrypted input"),
  DATAFLOW_RESULT("ACDR", 1, "result of a run"),
  DATAFLOW_BATCH("ACDB", 1, "file of inputs or results"),
  POOL_PUBLIC_KEY("ACMK", 1, "public pool key"),
  POOL_MANIFEST("ACMM", 2, "manifest of a pool"),
  POOL_RECORD("ACMR", 1, "pool record"),
  POOL_REQUEST("ACMQ", 1, "pool request"),
  POOL_RESPONSE("ACMA", 1, "pool response"),
  POOL_OPENED("ACMO", 1, "note of an opened response");

  public static final int PREFIX_BYTES = 5;

  private static final int MAX_PARTS = 1 << 16;

  private final String magic;
  private final int version;
  private final String description;

  Format(String magic, int version, String description) {
    this.magic = magic;
    this.version = version;
    this.description = description;
  }

  /** A message as it was read, with the version that it was written in. */
  public record Message<T>(int version, T header, List<byte[]> parts) {}

  public byte[] prefix() {
    return ByteBuffer.allocate(PREFIX_BYTES)
        .put(magic.getBytes(US_ASCII))
        .put((byte) version)
        .array();
  }

  public <T> byte[] encode(Codec<T> codec, T header) {
    return encode(codec, header, List.of());
  }

  public <T> byte[] encode(Codec<T> codec, T header, List<byte[]> parts) {
    List<byte[]> all = new ArrayList<>(parts);
    all.add(0, codec.toBytes(header));
    long size =
        PREFIX_BYTES + all.stream().mapToLong(part -> Integer.BYTES + (long) part.length).sum();
    ByteBuffer out = ByteBuffer.allocate(Math.toIntExact(size)).put(prefix());
    all.forEach(part -> out.putInt(part.length).put(part));
    return out.array();
  }

  public <T> Message<T> decode(byte[] bytes, Codec<T> codec) {
    return decode(bytes, anyVersion -> codec);
  }

  /** Decodes a message whose header differs between versions. */
  public <T> Message<T> decode(byte[] bytes, IntFunction<Codec<T>> codecOfVersion) {
    int written = requirePrefix(bytes);
    ByteBuffer in = ByteBuffer.wrap(bytes).position(PREFIX_BYTES);
    List<byte[]> parts = new ArrayList<>();
    do {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      if (length < 0 || length > in.remaining() || parts.size() > MAX_PARTS) {
        throw damaged();
      }
      byte[] part = new byte[length];
      in.get(part);
      parts.add(part);
    } while (in.hasRemaining());
    T header = readJson(parts.remove(0), codecOfVersion.apply(written));
    return new Message<>(written, header, parts);
  }

  /** Reads JSON that belongs to a message of this kind, such as a part that was encrypted. */
  public <T> T readJson(byte[] json, Codec<T> codec) {
    try {
      return codec.fromBytes(json);
    } catch (RuntimeException e) {
      throw damaged(); // The cause is left out, since its message could quote a key.
    }
  }

  /**
   * Adds a checksum to a message that no signature or tag covers, so that damage is not mistaken
   * for cheating.
   */
  public <T> byte[] encodeWithChecksum(Codec<T> codec, T header, List<byte[]> parts) {
    byte[] bytes = encode(codec, header, parts);
    return ByteBuffer.allocate(bytes.length + Sha256.BYTES)
        .put(bytes)
        .put(Sha256.of(bytes))
        .array();
  }

  public <T> Message<T> decodeWithChecksum(byte[] bytes, Codec<T> codec) {
    return decodeWithChecksum(bytes, anyVersion -> codec);
  }

  public <T> Message<T> decodeWithChecksum(byte[] bytes, IntFunction<Codec<T>> codecOfVersion) {
    requirePrefix(bytes);
    byte[] body = Arrays.copyOf(bytes, Math.max(0, bytes.length - Sha256.BYTES));
    if (!Arrays.equals(Sha256.of(body), Arrays.copyOfRange(bytes, body.length, bytes.length))) {
      throw damaged();
    }
    return decode(body, codecOfVersion);
  }

  /** Returns true if the bytes have this kind's magic. */
  public boolean starts(byte[] bytes) {
    int magicBytes = PREFIX_BYTES - 1;
    return bytes.length >= PREFIX_BYTES
        && Arrays.equals(bytes, 0, magicBytes, prefix(), 0, magicBytes);
  }

  /** Returns the version that the bytes were written in. */
  public int requirePrefix(byte[] bytes) {
    if (!starts(bytes)) {
      throw damaged();
    }
    int written = Byte.toUnsignedInt(bytes[PREFIX_BYTES - 1]);
    if (written < 1 || written > version) {
      throw new IntegrityException(
          "A %s has format version %d, which this release cannot read. Upgrade authcsher, or restore it if it is damaged."
              .formatted(description, written));
    }
    return written;
  }

  public IntegrityException damaged() {
    return new IntegrityException(
        "Expected a valid %s, but found something damaged or of another kind. Restore it from a backup, or repeat the job that made it."
            .formatted(description));
  }
}
