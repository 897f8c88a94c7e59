package io.authcsher.lake.internal.protocol.piece;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The keys of groups, numbered from 0 in the order in which they first came. */
public final class KeyTable {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final int FREE = 0;

  private final Ints ends = new Ints();
  private ByteBuffer keys = ByteBuffer.allocate(1024);
  // Each used cell holds a key's number plus one.
  private int[] cells = new int[64];

  /** Returns the same hash in every process, since it decides which task merges a group. */
  public static int hash(ByteBuffer key) {
    long hash = key.remaining();
    int at = key.position();
    for (; at + Long.BYTES <= key.limit(); at += Long.BYTES) {
      hash = mixed(hash ^ key.getLong(at));
    }
    for (; at < key.limit(); at++) {
      hash = mixed(hash ^ key.get(at));
    }
    return (int) (mixed(hash) >>> 33);
  }

  /** Returns the key's number, and adds the key if it is new. */
  public int numberOf(ByteBuffer key) {
    int cell = firstCell(key);
    for (; cells[cell] != FREE; cell = (cell + 1) & (cells.length - 1)) {
      int number = cells[cell] - 1;
      if (Arrays.equals(
          keys.array(),
          startOf(number),
          ends.get(number),
          key.array(),
          key.arrayOffset() + key.position(),
          key.arrayOffset() + key.limit())) {
        return number;
      }
    }
    int number = append(key);
    cells[cell] = number + 1;
    if (2 * size() > cells.length) {
      grow();
    }
    return number;
  }

  /** Gives the key a new number even if it has one. {@link #numberOf} will not find it. */
  public int append(ByteBuffer key) {
    keys = Buffers.withRoom(keys, key.remaining()).put(key.duplicate());
    ends.add(keys.position());
    return size() - 1;
  }

  public ByteBuffer key(int number) {
    return ByteBuffer.wrap(keys.array(), startOf(number), ends.get(number) - startOf(number));
  }

  public int size() {
    return ends.size();
  }

  public int bytes() {
    return keys.position();
  }

  private int startOf(int number) {
    return number == 0 ? 0 : ends.get(number - 1);
  }

  // The keys of one merging task share the hash's remainder, so a cell depends on all of its bits.
  private int firstCell(ByteBuffer key) {
    return (int) ((hash(key) * MIXER) >>> 33) & (cells.length - 1);
  }

  private void grow() {
    cells = new int[2 * cells.length];
    for (int number = 0; number < size(); number++) {
      int cell = firstCell(key(number));
      while (cells[cell] != FREE) {
        cell = (cell + 1) & (cells.length - 1);
      }
      cells[cell] = number + 1;
    }
  }

  private static long mixed(long hash) {
    long product = hash * MIXER;
    return product ^ (product >>> 32);
  }
}
