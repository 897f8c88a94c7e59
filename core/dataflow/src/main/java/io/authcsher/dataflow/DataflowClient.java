package io.authcsher.dataflow;

import io.authcsher.dataflow.internal.owner.Client;
import io.authcsher.dataflow.internal.program.Ticket;
import io.authcsher.dataflow.internal.server.Arguments;
import io.authcsher.dataflow.internal.server.Outcome;
import io.authcsher.dataflow.internal.server.ProgramFile;
import io.authcsher.lake.IntegrityException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts a program's inputs and opens its results, for its owner. Arguments are boxed numbers and
 * primitive arrays, of the parameters' own types.
 */
public final class DataflowClient {
  private final Client client;
  private final @Nullable Arguments stored;
  private final int attempts;

  private DataflowClient(Client client, @Nullable Arguments stored, int attempts) {
    this.client = client;
    this.stored = stored;
    this.attempts = attempts;
  }

  /** Takes {@link Compilation#program}, and the key that compiled it. */
  public static DataflowClient of(DataflowKey key, byte[] program) {
    return new DataflowClient(new Client(key.key.dataflow(), ProgramFile.read(program)), null, 1);
  }

  /** Encrypts the stored parameters, once for any number of inputs. */
  public byte[] store(Object... arguments) {
    return client.store(List.of(arguments)).toBytes();
  }

  /** Returns a client whose inputs run with those stored arguments and no others. */
  public DataflowClient withStored(byte[] arguments) {
    return new DataflowClient(client, Arguments.read(arguments), attempts);
  }

  /**
   * Returns a client whose inputs may each be run that often, as Spark's retries need. The default
   * is once.
   */
  public DataflowClient withAttempts(int most) {
    Client.requireAttempts(most);
    return new DataflowClient(client, stored, most);
  }

  /** Encrypts the other parameters into one input. */
  public byte[] encrypt(Object... arguments) {
    return client.encrypt(List.of(arguments), stored, attempts, Ticket.Position.alone()).toBytes();
  }

  /**
   * Returns an input's id. Note it before the input leaves, since the result is checked against it.
   */
  public static UUID idOf(byte[] input) {
    return Arguments.read(input).header().id();
  }

  /**
   * Verifies and returns the method's result. A boolean is the integer 0 or 1.
   *
   * @throws IntegrityException unless it is what the approved program gives on that very input
   */
  public Object open(UUID input, byte[] result) {
    return client.open(input, Outcome.read(result));
  }
}
