package io.authcsher.spark.internal.catalog;

import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.common.store.Location;
import io.authcsher.lake.internal.home.Settings;
import io.authcsher.lake.internal.kernel.Kernel;
import io.authcsher.spark.internal.read.TableRef;
import io.authcsher.spark.internal.session.Sessions;
import io.authcsher.spark.internal.write.FrameWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;

/**
 * The names that the key authority keeps, which every party and the command line share. A table in
 * a namespace has the bare name {@code NAMESPACE.TABLE}, and a name with a slash is a path.
 */
public final class LakeNames implements TableNames {
  static final String DEFAULT = "default";

  private final SparkSession session;

  // A stream declares its table without its options, so only its first batch can create it.
  private final Map<String, TableRef> declared = new ConcurrentHashMap<>();

  public LakeNames(SparkSession session) {
    this.session = session;
  }

  static boolean isPath(Identifier name) {
    return name.name().contains("/");
  }

  @Override
  public Optional<TableRef> find(Identifier name) {
    return spellingOf(name)
        .map(this::refOf)
        .or(() -> Optional.ofNullable(declared.get(newName(name))));
  }

  @Override
  public Location placeFor(Identifier name) {
    return kernel().locate(newName(name));
  }

  @Override
  public void add(Identifier name, TableRef table, boolean external) {
    if (!table.exists()) {
      declared.put(newName(name), table);
    } else if (external && !isPath(name)) {
      kernel().ownLake().link(newName(name), table.location());
    }
  }

  @Override
  public boolean isExternal(Identifier name) {
    return !isPath(name) && spellingOf(name).filter(kernel().lake()::isExternal).isPresent();
  }

  /** A dropped table's name stays where it leads, since the next table can follow it there. */
  @Override
  public void remove(Identifier name) {
    declared.remove(newName(name));
    spellingOf(name).filter(bare -> !isPath(name)).ifPresent(kernel().ownLake()::unlink);
  }

  @Override
  public void rename(Identifier from, Identifier to) {
    if (isPath(from) || isPath(to)) {
      throw new InvalidInputException(
          "A table cannot move to another path. Give it a name with CREATE TABLE ... LOCATION.");
    }
    FrameWriter.create(find(from).orElseThrow());
    kernel().ownLake().rename(spellingOf(from).orElseThrow(), newName(to));
    declared.remove(newName(from));
  }

  @Override
  public void settle(Identifier name) {
    declared.remove(newName(name));
  }

  /** Returns the bare names of all tables. */
  List<String> all() {
    return hasHome() ? kernel().lake().names() : List.of();
  }

  /** The command line keeps a name's case, and SQL ignores it. */
  private Optional<String> spellingOf(Identifier name) {
    List<String> found =
        Stream.of(asTyped(name), newName(name))
            .distinct()
            .filter(bare -> hasHome() && refOf(bare).exists())
            .toList();
    if (found.size() > 1) {
      throw new InvalidInputException(
          "The lake has both of the tables %s. Set spark.sql.caseSensitive to tell them apart."
              .formatted(quoteAll(found)));
    }
    return found.stream().findFirst();
  }

  private String newName(Identifier name) {
    return isPath(name) || session.sessionState().conf().caseSensitiveAnalysis()
        ? asTyped(name)
        : asTyped(name).toLowerCase(Locale.ROOT);
  }

  private static String asTyped(Identifier name) {
    String namespace = String.join(".", name.namespace());
    return isPath(name) || namespace.isEmpty() || namespace.equalsIgnoreCase(DEFAULT)
        ? name.name()
        : namespace + "." + name.name();
  }

  private TableRef refOf(String name) {
    return TableRef.at(session, Sessions.settings(session), kernel().locate(name));
  }

  /** A session can have this catalog before its home is made. */
  private boolean hasHome() {
    return Files.exists(Path.of(Sessions.settings(session).folder(), Settings.FILE));
  }

  private Kernel kernel() {
    return Kernel.of(Sessions.settings(session));
  }
}
