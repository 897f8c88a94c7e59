package io.authcsher.lake.internal.common.store;

import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.AuthCsherException;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder on a POSIX file system. */
public final class LocalStore implements Store {
  public static final String UNFINISHED = ".unfinished-";

  private final Path root;

  public LocalStore(Path root) {
    this.root = root.toAbsolutePath();
  }

  @Override
  public boolean create(String name, byte[] bytes) {
    return createWith(name, bytes);
  }

  /** The file has those attributes from its first moment. */
  public boolean createWith(String name, byte[] bytes, FileAttribute<?>... attributes) {
    Path file = root.resolve(name);
    Path folder = requireNonNull(file.getParent());
    Path unfinished = folder.resolve(UNFINISHED + UUID.randomUUID());
    try {
      createDurably(folder);
      try {
        Files.write(Files.createFile(unfinished, attributes), bytes);
        sync(unfinished);
        Files.createLink(file, unfinished); // Unlike a rename, a link never replaces a file.
      } catch (FileAlreadyExistsException e) {
        return false;
      } finally {
        Files.deleteIfExists(unfinished);
      }
      sync(folder);
      return true;
    } catch (IOException e) {
      throw failure("write", name, e);
    }
  }

  @Override
  public Optional<byte[]> read(String name, long offset, int length) {
    try (FileChannel channel = FileChannel.open(root.resolve(name))) {
      int available = (int) Math.max(0, Math.min(length, channel.size() - offset));
      byte[] bytes = new byte[available];
      new DataInputStream(Channels.newInputStream(channel.position(offset))).readFully(bytes);
      return Optional.of(bytes);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", name, e);
    }
  }

  @Override
  public List<String> list(String folder) {
    try (Stream<Path> files = Files.list(root.resolve(folder))) {
      return files
          .filter(Files::isRegularFile)
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.startsWith(UNFINISHED))
          .sorted()
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  @Override
  public List<Item> walk(String folder) {
    List<Item> items = new ArrayList<>();
    visit(folder, items::add);
    items.sort(Comparator.comparing(Item::name));
    return items;
  }

  @Override
  public List<String> sample(int most) {
    List<String> names = new ArrayList<>();
    visit(
        "",
        item -> {
          if (names.size() < most && !("/" + item.name()).contains("/" + UNFINISHED)) {
            names.add(item.name());
          }
          return names.size() < most;
        });
    return names;
  }

  /** Shows the visitor each file under the folder, for as long as it answers true. */
  private void visit(String folder, Predicate<Item> visitor) {
    try {
      Path start = root.resolve(folder).toRealPath();
      Files.walkFileTree(start, new ItemFinder(start, folder, visitor));
    } catch (NoSuchFileException absent) {
      // A folder that does not exist is an empty one, as in S3.
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  @Override
  public boolean hasPrefix(String folder, String start) {
    try (Stream<Path> files = Files.list(root.resolve(folder))) {
      return files.anyMatch(file -> file.getFileName().toString().startsWith(start));
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw failure("list", folder, e);
    }
  }

  @Override
  public void delete(String name) {
    try {
      Files.deleteIfExists(root.resolve(name));
    } catch (IOException e) {
      throw failure("delete", name, e);
    }
  }

  private static void createDurably(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createDurably(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }

  private AuthCsherException failure(String action, String name, IOException cause) {
    return new AuthCsherException(
        "Could not %s %s (%s). Check the path, its permissions and the free space."
            .formatted(action, quote(root.resolve(name)), cause),
        cause);
  }

  private static final class ItemFinder extends SimpleFileVisitor<Path> {
    private final Path start;
    private final Path folder;
    private final Predicate<Item> visitor;

    ItemFinder(Path start, String folder, Predicate<Item> visitor) {
      this.start = start;
      this.folder = Path.of(folder);
      this.visitor = visitor;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
      Item item =
          new Item(
              folder.resolve(start.relativize(file)).toString(),
              attributes.size(),
              attributes.lastModifiedTime().toInstant());
      return visitor.test(item) ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof NoSuchFileException) {
        return FileVisitResult.CONTINUE; // A writer's temporary file may vanish during the walk.
      }
      throw failure;
    }
  }
}
