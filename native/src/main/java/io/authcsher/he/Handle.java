package io.authcsher.he;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;

/**
 * Owns native memory that belongs to one key pair. Closing twice is harmless, use after closing
 * throws, and calls already under way finish. A handle that nobody closes is freed by the
 * collector.
 */
public abstract sealed class Handle implements AutoCloseable
    permits SecretKey, PublicKey, SwitchKey, BootstrapKey, Ciphertext, IntegerSum, Loop {
  static final Cleaner CLEANER = Cleaner.create();

  private final Context context;
  private final UUID keyId;
  private final long id;
  private final Cleaner.Cleanable cleanable;

  Handle(Context context, UUID keyId, long id) {
    this.context = context;
    this.keyId = keyId;
    this.id = id;
    this.cleanable = CLEANER.register(this, () -> Jni.close(id));
  }

  public final Context context() {
    return context;
  }

  /** Returns the random id that a secret key passes on to everything made from it. */
  public final UUID keyId() {
    return keyId;
  }

  @Override
  public final void close() {
    cleanable.clean();
  }

  /** Keeps the collector from freeing the handle before the native call has looked it up. */
  final <T> T call(LongFunction<T> method) {
    try {
      return method.apply(id);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  final void run(LongConsumer method) {
    var unused =
        call(
            id -> {
              method.accept(id);
              return id;
            });
  }

  final <T> T callWith(Handle other, Binary<T> method) {
    if (!keyId.equals(other.keyId)) {
      throw new IllegalArgumentException("the operands belong to different keys");
    }
    return call(mine -> other.call(theirs -> method.apply(mine, theirs)));
  }

  interface Binary<T> {
    T apply(long first, long second);
  }
}
