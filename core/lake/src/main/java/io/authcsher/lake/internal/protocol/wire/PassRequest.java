package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.INT;
import static io.authcsher.lake.internal.common.codec.Codecs.list;

import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.codec.Format;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.scheme.shares.Stripe;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One ciphertext's worth of lanes, in some digits. Runs fill the slots in order. The reply has a
 * pair of ciphertexts for each row and, within a row, for each digit.
 *
 * @param firstPair how many pairs to leave out, after a broken stream
 */
public record PassRequest(
    Location table,
    Target target,
    List<ShareLayout> files,
    List<Run> runs,
    List<DigitId> digits,
    int firstPair,
    UUID nonce)
    implements Request {

  /**
   * An unbatched pass has at most this many lanes times digits, since the keeper holds it in
   * memory.
   */
  public static final int MAX_GATHERED = 1 << 21;

  private static final Codec<PassRequest> CODEC =
      Codec.object(
          (request, out) ->
              out.put("table", Location.CODEC, request.table)
                  .put("target", Target.CODEC, request.target)
                  .put("files", list(ShareLayout.CODEC), request.files)
                  .put("runs", list(Run.CODEC), request.runs)
                  .put("digits", list(DigitId.CODEC), request.digits)
                  .put("firstPair", INT, request.firstPair)
                  .put("nonce", ID, request.nonce),
          in ->
              new PassRequest(
                  in.get("table", Location.CODEC),
                  in.get("target", Target.CODEC),
                  in.get("files", list(ShareLayout.CODEC)),
                  in.get("runs", list(Run.CODEC)),
                  in.get("digits", list(DigitId.CODEC)),
                  in.get("firstPair", INT),
                  in.get("nonce", ID)));

  public PassRequest {
    Stream.of(table, target, nonce).forEach(Objects::requireNonNull);
    files = List.copyOf(files);
    runs = List.copyOf(runs);
    digits = List.copyOf(digits);
  }

  public static PassRequest read(byte[] bytes) {
    try {
      return Format.PASS_REQUEST.decode(bytes, CODEC).header();
    } catch (IntegrityException e) {
      throw Request.invalid("it is damaged, or from another release");
    }
  }

  @Override
  public byte[] toBytes() {
    return Format.PASS_REQUEST.encode(CODEC, this);
  }

  @Override
  public PassRequest from(int pair) {
    return new PassRequest(table, target, files, runs, digits, pair, UUID.randomUUID());
  }

  @Override
  public InputStream sendTo(Keeper keeper) throws IOException {
    return keeper.pass(this);
  }

  /** Returns the first run's stripe. All others have its depth. */
  public Stripe stripe() {
    return stripeOf(runs.get(0));
  }

  @Override
  public int pairs() {
    return stripe().rows() * digits.size();
  }

  public int lanes() {
    return runs.stream().mapToInt(Run::lanes).sum();
  }

  /** A run whose file does not have the digit has no span, and its slots are unused. */
  public List<Span> spans(DigitId id) {
    List<Optional<ShareLayout.Digit>> stored = files.stream().map(file -> file.digit(id)).toList();
    List<Span> spans = new ArrayList<>();
    int slot = 0;
    for (Run run : runs) {
      Optional<ShareLayout.Digit> digit = stored.get(run.file());
      if (digit.isPresent()) {
        spans.add(
            new Span(
                files.get(run.file()),
                digit.get(),
                stripeOf(run),
                run.firstLane(),
                run.lanes(),
                slot));
      }
      slot += run.lanes();
    }
    return spans;
  }

  @Override
  public void requireServable(int slots) {
    if (runs.isEmpty() || runs.size() > slots || digits.isEmpty() || digits.size() > MAX_DIGITS) {
      throw Request.invalid(
          "it needs 1 to %s runs and 1 to %s digits".formatted(slots, MAX_DIGITS));
    }
    if (files.stream().map(ShareLayout::file).distinct().count() != files.size()
        || files.size() > runs.size()) {
      throw Request.invalid("it names a file twice, or one that it does not read");
    }
    for (Run run : runs) {
      if (!isWithinItsFile(run)) {
        throw Request.invalid("a run lies outside its file");
      }
      if (runs.size() > 1 && stripeOf(run).depth() > 1) {
        throw Request.invalid("only unbatched files can share a pass");
      }
    }
    if (lanes() > slots
        || (stripe().depth() == 1 && (long) lanes() * digits.size() > MAX_GATHERED)) {
      throw Request.invalid("it has too many lanes");
    }
    if (firstPair < 0 || firstPair >= pairs()) {
      throw Request.invalid("its first pair is not in the pass");
    }
  }

  private boolean isWithinItsFile(Run run) {
    return run.file() >= 0
        && run.file() < files.size()
        && run.stripe() >= 0
        && run.stripe() < files.get(run.file()).stripeCount()
        && run.firstLane() >= 0
        && run.lanes() >= 1
        && run.lanes() <= stripeOf(run).lanes() - run.firstLane();
  }

  private Stripe stripeOf(Run run) {
    return files.get(run.file()).stripe(run.stripe());
  }
}
