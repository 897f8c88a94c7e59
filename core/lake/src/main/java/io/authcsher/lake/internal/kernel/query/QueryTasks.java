package io.authcsher.lake.internal.kernel.query;

import static java.util.Objects.requireNonNull;

import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.common.codec.Iterators;
import io.authcsher.lake.internal.common.codec.Json;
import io.authcsher.lake.internal.consumer.FragmentPlan;
import io.authcsher.lake.internal.consumer.FragmentScan;
import io.authcsher.lake.internal.consumer.TableReader;
import io.authcsher.lake.internal.consumer.release.Merger;
import io.authcsher.lake.internal.consumer.release.Outbox;
import io.authcsher.lake.internal.consumer.release.Veil;
import io.authcsher.lake.internal.consumer.retrieve.ScanMeter;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.home.Wiring;
import io.authcsher.lake.internal.kernel.scan.BlockScan;
import io.authcsher.lake.internal.protocol.piece.GroupWriter;
import io.authcsher.lake.internal.protocol.piece.KeyBytes;
import io.authcsher.lake.internal.protocol.piece.Piece;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a planned query that run in an engine's tasks. Those of the inputs make pieces, each
 * for one part of the result. The engine brings all pieces of a part to one task, which merges
 * them.
 *
 * <p>It holds no key, since each task gets those from the key authority itself. It does hold the
 * seed of a rule's noise, so it must stay within the consumer.
 */
public final class QueryTasks implements Serializable {
  private static final long serialVersionUID = 1;
  private static final long[] NO_TOTALS = {};

  /**
   * Holds the types of an input's keys or else of its clear values, and the plan of its sums, as
   * JSON.
   */
  private record Input(String types, @Nullable String plan) implements Serializable {}

  private record Veils(Map<Integer, Veil> byInput) {}

  private final Settings settings;
  private final List<Input> inputs = new ArrayList<>();
  private final int parts;
  private final byte[] head;
  private final String veils;
  private final String asked;

  QueryTasks(Settings settings, List<InputPlan> plans, Piece.Head head, Asked asked) {
    Map<Integer, Veil> byInput = new HashMap<>();
    for (int input = 0; input < plans.size(); input++) {
      if (plans.get(input) instanceof SumsPlan sums) {
        inputs.add(new Input(Json.write(sums.sums().inputs()), Json.write(sums.plan())));
        if (sums.plan().veil() != null) {
          byInput.put(input, sums.plan().veil());
        }
      } else {
        inputs.add(new Input(Json.write(plans.get(input).listing().keys()), null));
      }
    }
    this.settings = settings;
    this.parts = head.parts();
    this.head = head.toBytes();
    this.veils = Json.write(new Veils(byInput));
    this.asked = Asked.CODEC.toText(asked);
  }

  /** Returns how many parts the result has. */
  public int parts() {
    return parts;
  }

  /**
   * Lists one task's rows of an input without sums. Gives each piece with the number of its part.
   */
  public Iterator<Map.Entry<Integer, byte[]>> list(int input, int task, InputRows rows) {
    KeyColumns columns = new KeyColumns(List.of(typesOf(input)), 0, false);
    Outbox outbox = new Outbox(input, task, parts);
    KeyBytes key = new KeyBytes();
    Function<Boolean, Iterator<Outbox.Parcel>> fromThisRow =
        more -> {
          GroupWriter out = new GroupWriter(input);
          do {
            key.clear();
            columns.put(rows, key);
            out.addGroup(key.view(), NO_TOTALS, 0, 0);
          } while (!out.isFull() && rows.next());
          outbox.send(out);
          return outbox.drain();
        };
    return Iterators.map(
        Iterators.inTurn(
            outbox::drain,
            () ->
                Iterators.flatten(
                    Stream.generate(rows::next).takeWhile(more -> more).iterator(), fromThisRow)),
        QueryTasks::entryOf);
  }

  /**
   * Starts to retrieve the records that one task's rows name. The files are those of {@link
   * PlannedQuery#filesOf}.
   */
  public Retrieval retrieve(int input, int task, InputRows rows, List<Map<Long, String>> files) {
    FragmentPlan plan = Json.read(requireNonNull(inputs.get(input).plan()), FragmentPlan.class);
    ScanMeter meter = new ScanMeter();
    return new Retrieval(
        consumer()
            .scan(
                plan,
                new SelectedRows(rows, plan.listing(), typesOf(input), files),
                new FragmentScan.Position(input, task, parts),
                meter),
        meter);
  }

  /**
   * Merges one part, and returns the signed pieces. Nothing leaves it before the authority has
   * charged the query.
   *
   * @param inOrder promises that no other part is merged before the first one has been taken
   */
  public Iterator<byte[]> merge(int part, Iterator<byte[]> pieces, boolean inOrder) {
    TableReader consumer = consumer();
    // Charging only now spares the budget of a retrieval that failed. All parts share one charge.
    if (part == 0 || !inOrder) {
      Asked query = Asked.CODEC.fromText(asked);
      new Clearance(consumer.permission(query.application()), query).release();
    }
    return Merger.merge(
        consumer.keys().signer(),
        (Piece.Head) Piece.read(head),
        part,
        Json.read(veils, Veils.class).byInput(),
        pieces);
  }

  private TableReader consumer() {
    return new Wiring(settings).tableReader();
  }

  private ValueType[] typesOf(int input) {
    return Json.read(inputs.get(input).types(), ValueType[].class);
  }

  private static Map.Entry<Integer, byte[]> entryOf(Outbox.Parcel parcel) {
    return Map.entry(parcel.part(), parcel.piece());
  }

  /** A running retrieval. It stores nothing, and must be closed whether or not it fails. */
  public static final class Retrieval implements AutoCloseable {
    private final FragmentScan scan;
    private final ScanMeter meter;

    private Retrieval(FragmentScan scan, ScanMeter meter) {
      this.scan = scan;
      this.meter = meter;
    }

    /** Gives each piece with the number of its part. */
    public Iterator<Map.Entry<Integer, byte[]>> pieces() {
      return Iterators.map(
          Stream.generate(scan::next).takeWhile(Objects::nonNull).iterator(), QueryTasks::entryOf);
    }

    /** Returns the readings so far, in the order of {@link BlockScan#METRICS}. */
    public List<Long> readings() {
      return meter.readings();
    }

    @Override
    public void close() {
      scan.close();
    }
  }
}
