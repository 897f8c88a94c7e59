package io.authcsher.he;

import java.util.UUID;

/** Holds an evaluation key, either for relinearisation or for one rotation. */
public final class SwitchKey extends Handle {
  private static final String MAGIC = "ACEK";

  private final int steps;

  SwitchKey(Context context, UUID keyId, long id, int steps) {
    super(context, keyId, id);
    this.steps = steps;
  }

  public static SwitchKey read(byte[] bytes) {
    Header header = Header.read(bytes, MAGIC, "evaluation key");
    Context context = header.context();
    int steps = header.fields().getInt();
    if (steps < 0 || steps >= context.slots()) {
      throw new MalformedDataException("the evaluation key has an impossible rotation");
    }
    long id = Jni.readSwitchKey(header.ringBits(), header.limbs(), steps, bytes, Header.BYTES);
    return new SwitchKey(context, header.keyId(), id, steps);
  }

  public byte[] toBytes() {
    byte[] bytes = call(key -> Jni.writeSwitchKey(key, Header.BYTES));
    Header.write(bytes, MAGIC, this).putInt(steps);
    return bytes;
  }
}
