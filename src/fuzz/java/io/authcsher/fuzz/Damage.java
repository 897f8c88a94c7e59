package io.authcsher.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.crypto.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/**
 * Reads the fuzzer's bytes as edits to a valid input, which reach far deeper than raw bytes do. One
 * edit replaces the input with raw bytes. Once they run out, every choice is 0 and edits nothing.
 */
public final class Damage {
  private static final int HEAD_BYTES = 64;
  private static final List<String> TOKENS =
      List.of(
          "",
          " ",
          "\n",
          "\0",
          "-",
          "+",
          ".",
          "..",
          "/",
          ",",
          ";",
          "\t",
          "`",
          "\"",
          "\\",
          "%s",
          ":",
          "0",
          "9",
          "e400",
          "e-400",
          "e999999999",
          "NaN",
          "Infinity",
          "2147483648",
          "9".repeat(19),
          "9".repeat(500),
          "a".repeat(1000),
          "file:/",
          "`".repeat(2001),
          "+999999999-12-31",
          "T23:59:59.999999999",
          "Z",
          "\ud800",
          "\u0663",
          "\ufeff");

  private final ByteBuffer input;
  private boolean done;

  Damage(byte[] input) {
    this.input = ByteBuffer.wrap(input);
  }

  boolean isDone() {
    return done;
  }

  /** Returns a number from 0 to just below the bound. */
  public int below(int bound) {
    long number = 0;
    for (long range = 1; range < bound && input.hasRemaining(); range <<= Byte.SIZE) {
      number = (number << Byte.SIZE) | Byte.toUnsignedInt(input.get());
    }
    return (int) (number % bound);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  /** Returns the fuzzer's next bytes as they are. */
  public byte[] take(int most) {
    byte[] bytes = new byte[Math.min(most, input.remaining())];
    input.get(bytes);
    return bytes;
  }

  public byte[] bytes(byte[] valid) {
    return edited(valid, this::editBytes);
  }

  public String text(String valid) {
    return edited(valid, this::editText);
  }

  public String json(String valid) {
    return edited(valid, this::editJson);
  }

  /** Damages a message of {@link Format}, and mostly leaves it well framed. */
  public byte[] message(byte[] valid) {
    byte[] framed = edited(Frames.of(valid), this::editFrames).toBytes();
    return below(8) == 7 ? bytes(framed) : framed;
  }

  /** Leaves a message's header as it is, for those whose last part has a parser of its own. */
  byte[] lastPart(byte[] valid) {
    Frames message = Frames.of(valid);
    List<byte[]> parts = new ArrayList<>(message.parts());
    parts.add(bytes(parts.remove(parts.size() - 1)));
    return new Frames(message.prefix(), message.header(), parts).toBytes();
  }

  /**
   * Damages a message, and mostly gives it a matching checksum so that the damage reaches what lies
   * behind it.
   */
  public byte[] messageWithChecksum(byte[] valid) {
    byte[] summed = Frames.withChecksum(message(Arrays.copyOf(valid, valid.length - Sha256.BYTES)));
    return below(8) == 7 ? bytes(summed) : summed;
  }

  public Map<String, String> options(Map<String, String> valid) {
    return edited(
        new TreeMap<>(valid),
        options -> {
          String name = options.isEmpty() ? "" : pick(List.copyOf(options.keySet()));
          String value = options.getOrDefault(name, "");
          switch (below(8)) {
            case 0 -> options.remove(name);
            case 1 -> options.put(editText(name), value);
            default -> options.put(name, editText(value));
          }
          return options;
        });
  }

  /** Applies the edit, and mostly only once, since a parser stops at the first fault. */
  <T> T edited(T valid, UnaryOperator<T> edit) {
    T result = valid;
    for (int edits = pick(List.of(0, 1, 1, 1, 1, 2, 3, 6)); edits > 0; edits--) {
      done = true;
      result = edit.apply(result);
    }
    return result;
  }

  private byte[] editBytes(byte[] bytes) {
    int at = below((below(2) == 0 ? Math.min(HEAD_BYTES, bytes.length) : bytes.length) + 1);
    return switch (below(8)) {
      case 0 -> Arrays.copyOf(bytes, at);
      case 1 -> splice(bytes, at, 0, take(1 + below(16)));
      case 2 -> splice(bytes, at, 1 + below(16), new byte[0]);
      case 3 -> splice(bytes, at, Long.BYTES, new byte[] {127, -1, -1, -1, -1, -1, -1, -1});
      case 4 -> take(Integer.MAX_VALUE);
      default -> {
        byte[] over = take(1 + below(4));
        yield splice(bytes, at, over.length, over);
      }
    };
  }

  String editText(String text) {
    int from = below(text.length() + 1);
    int to = Math.min(text.length(), from + pick(List.of(0, 0, 1, 2, 8, text.length())));
    return switch (below(8)) {
      case 0 -> new String(take(below(256)), UTF_8);
      case 1, 2 ->
          text.substring(0, from) + new String(take(1 + below(4)), UTF_8) + text.substring(to);
      default -> text.substring(0, from) + pick(TOKENS) + text.substring(to);
    };
  }

  private String editJson(String json) {
    return below(16) == 15 ? editText(json) : JsonDamage.edit(json, this);
  }

  private Frames editFrames(Frames message) {
    List<byte[]> parts = new ArrayList<>(message.parts());
    int kind = below(16);
    if (kind < 13) {
      return new Frames(message.prefix(), editJson(message.header()), parts);
    }
    if (kind == 13 || parts.isEmpty()) {
      parts.add(take(below(8)));
    } else {
      int at = below(parts.size());
      byte[] removed = parts.remove(at);
      if (kind == 15) {
        parts.add(at, editBytes(removed));
      }
    }
    return new Frames(message.prefix(), message.header(), parts);
  }

  private static byte[] splice(byte[] bytes, int at, int removed, byte[] added) {
    int rest = Math.max(0, bytes.length - at - removed);
    return ByteBuffer.allocate(at + added.length + rest)
        .put(bytes, 0, at)
        .put(added)
        .put(bytes, bytes.length - rest, rest)
        .array();
  }
}
