package io.authcsher.pool.internal.requester;

import io.authcsher.he.BfvSecret;
import io.authcsher.he.GateSecret;
import io.authcsher.he.Keystream;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.ChunkCipher;
import io.authcsher.lake.internal.common.crypto.Secret;
import io.authcsher.lake.internal.home.Companion;
import io.authcsher.lake.internal.scheme.keys.KeyFiles;
import io.authcsher.pool.PoolAnswer;
import io.authcsher.pool.Scenario;
import io.authcsher.pool.internal.message.Question;
import io.authcsher.pool.internal.message.Request;
import io.authcsher.pool.internal.message.Response;
import io.authcsher.pool.internal.record.PublicKeys;
import io.authcsher.pool.internal.record.StoredPool;
import io.authcsher.pool.internal.record.TemplateCode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/** Holds a requester's secrets, which all come from one seed. */
public final class Requester {
  record Note(Question question, int threshold) {}

  private final Seed seed;
  private final OpenedRequests opened = new OpenedRequests();

  private Requester(Seed seed) {
    this.seed = seed;
  }

  public static Requester generate() {
    return new Requester(new Seed(Secret.generate(), false));
  }

  public static Requester load(Path file) {
    Requester requester = new Requester(Companion.POOL.readKey(file, Seed.CODEC));
    requester.opened.keepBeside(file);
    return requester;
  }

  public void save(Path file) {
    KeyFiles.create(file, Seed.CODEC, seed, List.of());
    opened.keepBeside(file);
  }

  public PublicKeys newPublicKeys(StoredPool pool) {
    BfvSecret secret = seed.recordSecret(pool.id(), pool.keyPerPool());
    Keystream random = Keystream.secret();
    return new PublicKeys(pool.id(), secret.publicKey(random), secret.productKey(random));
  }

  /** Uses up the request before it decrypts any result, since even a failure is an answer. */
  public PoolAnswer open(Response response) {
    Note note = noteOf(response);
    opened.claim(response);
    return new Opening(this, note, response).answer();
  }

  public Request ask(Question question, byte[] template, int threshold) {
    BfvSecret secret = recordSecret(question);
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
        encrypt(new Note(question, threshold)),
        compact ? none : secret.publicKey(random).toBytes(),
        query,
        productKey,
        compact ? gateSecret(question.id()).newKey(secret, random) : none);
  }

  BfvSecret recordSecret(Question question) {
    return seed.recordSecret(question.pool(), question.keyPerPool());
  }

  GateSecret gateSecret(UUID request) {
    return new GateSecret(new Keystream(seed.secret().derive("pool", "gates", request).bytes(), 0));
  }

  private Note noteOf(Response response) {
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
  private byte[] encrypt(Note note) {
    byte[] question = Question.CODEC.toBytes(note.question());
    ByteBuffer plain = ByteBuffer.allocate(Integer.BYTES + question.length);
    return noteCipher(note.question().id())
        .encrypt(0, plain.putInt(note.threshold()).put(question).array());
  }

  private ChunkCipher noteCipher(UUID request) {
    return new ChunkCipher(seed.secret().derive("pool", "note", request));
  }
}
