package io.authcsher.spark.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.stream.JsonWriter;
import io.authcsher.he.HeException;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.client.RemoteQueries;
import io.authcsher.lake.internal.protocol.asking.GrantedTable;
import io.authcsher.lake.internal.protocol.asking.QueryStatus;
import io.authcsher.lake.internal.protocol.asking.Submission;
import io.authcsher.lake.internal.text.Text;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The process behind a connection of the Python package. It reads a call from each line of standard
 * input, and writes lines of JSON up to one that has "result" or "error". The end of the input
 * cancels a running query, and ends the process.
 *
 * <p>Py4J is not used, since PySpark changes it for the whole of a Python process, and then takes
 * any JVM's objects for those of its own.
 */
public final class PythonBridge implements RemoteQueries.Watcher {
  private static final Gson GSON = new Gson();
  private static final long SECONDS_TO_CANCEL = 15;
  private static final int MAX_NOTE = 2000;

  /** A request from Python. Each kind sets only the fields that it needs. */
  private record Call(
      String name,
      @Nullable String home,
      @Nullable String application,
      Map<String, String> settings,
      String sql,
      List<String> literals,
      Map<String, String> options,
      @Nullable Boolean bounds,
      @Nullable String request) {
    String boundSql() {
      Submission.requireShort(sql, Submission.MAX_CHARACTERS);
      return SqlText.of(sql).bind(literals);
    }
  }

  private final Writer out;
  private @Nullable RemoteAsker asker;
  private boolean isLeftBehind;

  private PythonBridge(Writer out) {
    this.out = out;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    System.setOut(System.err);
    PythonBridge bridge =
        new PythonBridge(
            new BufferedWriter(
                new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8)));
    ExecutorService worker = Executors.newSingleThreadExecutor();
    BufferedReader calls = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    calls.lines().forEach(line -> worker.execute(() -> bridge.answer(line)));
    worker.shutdownNow();
    worker.awaitTermination(SECONDS_TO_CANCEL, TimeUnit.SECONDS);
    System.exit(0);
  }

  @Override
  public void progressed(QueryStatus status) {
    try {
      send(Map.of("progress", List.of(status.tasksDone(), status.tasks())));
    } catch (IOException pythonHasGone) {
      // The end of its input cancels the query.
    }
  }

  @Override
  public void leftBehind(UUID request) {
    isLeftBehind = true;
  }

  @SuppressWarnings("SystemExitOutsideMain") // Python would otherwise wait for ever.
  private void answer(String line) {
    isLeftBehind = false;
    try {
      try {
        send(Map.of("result", resultOf(GSON.fromJson(line, Call.class))));
      } catch (AuthCsherException | HeException failure) {
        send(
            Map.of(
                "error", failure.getClass().getName(),
                "message", String.valueOf(failure.getMessage()),
                "kept", isLeftBehind));
      }
    } catch (IOException pythonHasGone) {
      System.exit(0);
    } catch (Throwable defect) {
      // Its message could quote an opened value.
      System.err.println(defect.getClass().getName() + " at " + List.of(defect.getStackTrace()));
      System.exit(1);
    }
  }

  private Object resultOf(Call call) throws IOException {
    if (call.name.equals("connect")) {
      Path home = call.home == null ? Settings.defaultFolder() : Path.of(call.home);
      asker =
          new RemoteAsker(
              new Settings(Settings.of(home).folder(), call.settings), call.application);
      return true;
    }
    RemoteAsker connected = requireNonNull(asker);
    return switch (call.name) {
      case "tables" -> GrantedTable.toJson(connected.service().tables());
      case "explain" -> connected.service().explain(call.boundSql(), call.options);
      case "query" -> sendRows(replyTo(call, connected));
      case "forget" -> {
        connected.service().forget(UUID.fromString(call.request));
        yield true;
      }
      default -> throw new IllegalArgumentException(call.name);
    };
  }

  private Reply replyTo(Call call, RemoteAsker connected) throws IOException {
    ErrorColumns bounds = ErrorColumns.of(call.bounds);
    if (call.request != null) {
      return connected.resume(UUID.fromString(call.request), call.boundSql(), bounds, this);
    }
    Submission query = RemoteQueries.newQuery(call.boundSql(), call.options);
    send(Map.of("request", query.id().toString()));
    return connected.ask(query, bounds, this);
  }

  /** Returns what describes the rows. */
  private Map<String, Object> sendRows(Reply reply) throws IOException {
    for (InternalRow row : reply.rows()) {
      new PythonValues(new JsonWriter(out)).row(row, reply.types());
      out.write('\n');
    }
    return Map.of(
        "names", reply.names(),
        "types", reply.types().stream().map(DataType::catalogString).toList(),
        "notes",
            reply.origin().notes().stream().map(note -> Text.printable(note, MAX_NOTE)).toList(),
        "noised", reply.origin().noised(),
        "origin", reply.origin().toString());
  }

  private void send(Map<String, Object> message) throws IOException {
    out.write(GSON.toJson(message) + "\n");
    out.flush();
  }
}
