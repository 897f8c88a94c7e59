package io.authcsher.lake.internal.protocol.piece;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Holds the keys of groups, numbered from 0 in the order in which they first came. */
public final class KeyTable {
  private static final long MIXER = 0x9e3779b97f4a7c15L;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final long FREE = 0;
  private static final long WHOLE = 1L << Integer.SIZE;

  private final Ints ends = new Ints();
  private ByteBuffer keys = ByteBuffer.allocate(1024);
  // A cell is two longs. The first is a key's hash, and the second is its number plus one. A key of
  // one number stands whole in place of its hash, so finding it touches only its cell.
  private long[] cells = new long[128];
  private int used;

  /** Returns the same hash in every process, since it decides which task merges a group. */
  public static int hash(ByteBuffer key) {
    int start = key.arrayOffset() + key.position();
    return (int) (mixed(hashOf(key.array(), start, start + key.remaining())) >>> 33);
  }

  /** Returns the key's number, and adds the key if it is new. */
  public int numberOf(ByteBuffer key) {
    int start = key.arrayOffset() + key.position();
    return numberOf(key.array(), start, start + key.remaining());
  }

  public int numberOf(KeyBytes key) {
    return numberOf(key.array(), 0, key.size());
  }

  /** Gives the key a new number even if it has one. {@link #numberOf} will not find it. */
  public int append(KeyBytes key) {
    return append(key.array(), 0, key.size());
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

  private int numberOf(byte[] key, int from, int to) {
    boolean whole = to - from == 1 + Long.BYTES && key[from] == KeyBytes.PRESENT;
    long word = whole ? (long) LONGS.get(key, from + 1) : hashOf(key, from, to);
    long kind = whole ? WHOLE : 0;
    int cell = firstCell(word);
    for (; cells[cell + 1] != FREE; cell = nextCell(cell)) {
      int number = (int) cells[cell + 1] - 1;
      if (cells[cell] == word
          && (cells[cell + 1] & WHOLE) == kind
          && (whole
              || Arrays.equals(keys.array(), startOf(number), ends.get(number), key, from, to))) {
        return number;
      }
    }
    int number = append(key, from, to);
    cells[cell] = word;
    cells[cell + 1] = kind | (number + 1L);
    if (++used > cells.length / 4) {
      grow();
    }
    return number;
  }

  private int append(byte[] key, int from, int to) {
    keys = Buffers.withRoom(keys, to - from).put(key, from, to - from);
    ends.add(keys.position());
    return size() - 1;
  }

  private int startOf(int number) {
    return number == 0 ? 0 : ends.get(number - 1);
  }

  // The keys of one merging task share a remainder of their hash, so a cell mixes it once more.
  private int firstCell(long word) {
    return (int) ((mixed(word) * MIXER) >>> 33) & (cells.length - 2);
  }

  private int nextCell(int cell) {
    return (cell + 2) & (cells.length - 2);
  }

  private void grow() {
    long[] old = cells;
    cells = new long[2 * old.length];
    for (int at = 0; at < old.length; at += 2) {
      if (old[at + 1] != FREE) {
        int cell = firstCell(old[at]);
        while (cells[cell + 1] != FREE) {
          cell = nextCell(cell);
        }
        cells[cell] = old[at];
        cells[cell + 1] = old[at + 1];
      }
    }
  }

  private static long hashOf(byte[] key, int from, int to) {
    long hash = (long) to - from;
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      hash = mixed(hash ^ (long) LONGS.get(key, at));
    }
    for (; at < to; at++) {
      hash = mixed(hash ^ key[at]);
    }
    return hash;
  }

  private static long mixed(long hash) {
    long product = hash * MIXER;
    return product ^ (product >>> 32);
  }
}
