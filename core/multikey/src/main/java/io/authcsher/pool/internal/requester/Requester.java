package io.authcsher.pool.internal.requester;

import static io.authcsher.lake.internal.codec.Codecs.SECRET;

import io.authcsher.he.BfvSecret;
import io.authcsher.he.GateSecret;
import io.authcsher.he.Keystream;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.codec.Codec;
import io.authcsher.lake.internal.codec.Format;
import io.authcsher.lake.internal.crypto.ChunkCipher;
import io.authcsher.lake.internal.crypto.Secret;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.keys.KeyFiles;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.PublicKeys;
import io.authcsher.pool.internal.record.TemplateCode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** A requester's secrets, which all come from one seed. */
public final class Requester {
  private static final Codec<Secret> KEY_FILE = SECRET.inField("poolSeed");

  record Note(Question question, int threshold) {}

  private final Secret seed;
  final BfvSecret secret;

  public Requester(Secret seed) {
    this.seed = seed;
    this.secret = new BfvSecret(new Keystream(seed.derive("pool", "records").bytes(), 0));
  }

  public static Requester load(Path file) {
    return new Requester(Companion.POOL.readKey(file, KEY_FILE));
  }

  public void save(Path file) {
    KeyFiles.create(file, KEY_FILE, seed, List.of());
  }

  public PublicKeys newPublicKeys() {
    Keystream random = Keystream.secret();
    return new PublicKeys(secret.publicKey(random), secret.productKey(random));
  }

  public Request ask(Question question, byte[] template, int threshold) {
    Keystream random = Keystream.secret();
    boolean compact = question.scenario() == Scenario.COMPACT;
    byte[] none = new byte[0];
    byte[] query = none;
    byte[] productKey = none;
    if (question.kind() != Question.Kind.SUM) {
      // A compact match then needs only the product's sign, and the server sees no threshold.
      int offset = compact && question.kind() == Question.Kind.MATCH ? -threshold - 1 : 0;
      query =
          secret
              .encrypt(TemplateCode.of(question.layout()).query(template, offset), random)
              .toBytes();
      if (question.scenario() != Scenario.KEY_PER_RECORD) {
        productKey = secret.productKey(random).toBytes();
      }
    }
    return new Request(
        question,
        seal(new Note(question, threshold)),
        compact ? none : secret.publicKey(random).toBytes(),
        query,
        productKey,
        compact ? gateSecret(question.id()).newKey(secret, random) : none);
  }

  GateSecret gateSecret(UUID request) {
    return new GateSecret(new Keystream(seed.derive("pool", "gates", request).bytes(), 0));
  }

  Note noteOf(Response response) {
    byte[] plain =
        noteCipher(response.header().request())
            .decrypt(0, response.note(), 0, response.note().length)
            .orElseThrow(
                () ->
                    new IntegrityException(
                        "This response answers a request of another key. Open it with the key that"
                            + " asked."));
    byte[] question = Arrays.copyOfRange(plain, Integer.BYTES, plain.length);
    return new Note(
        Format.POOL_RESPONSE.readJson(question, Question.CODEC), ByteBuffer.wrap(plain).getInt());
  }

  /** The threshold has a fixed width, so that the note's length tells nothing of it. */
  private byte[] seal(Note note) {
    byte[] question = Question.CODEC.toBytes(note.question());
    ByteBuffer plain = ByteBuffer.allocate(Integer.BYTES + question.length);
    return noteCipher(note.question().id())
        .encrypt(0, plain.putInt(note.threshold()).put(question).array());
  }

  private ChunkCipher noteCipher(UUID request) {
    return new ChunkCipher(seed.derive("pool", "note", request));
  }
}
