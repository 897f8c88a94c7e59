package io.authcsher.lake.internal.protocol.piece;

import java.util.Arrays;
import java.util.Objects;

/** A growing list of ints. Millions of boxed ones would keep the collector busy. */
public final class Ints {
  private int[] values = new int[16];
  private int size;

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size + size / 2);
    }
    values[size++] = value;
  }

  public int get(int index) {
    return values[Objects.checkIndex(index, size)];
  }

  public void set(int index, int value) {
    values[Objects.checkIndex(index, size)] = value;
  }

  public int size() {
    return size;
  }
}
