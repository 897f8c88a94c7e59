package io.authcsher.fuzz;

import io.authcsher.lake.internal.common.store.Store;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Lets every input start from the same objects, without a disk. */
public record MemoryStore(Map<String, byte[]> objects) implements Store {
  public MemoryStore {
    objects = new TreeMap<>(objects);
  }

  public MemoryStore() {
    this(Map.of());
  }

  @Override
  public boolean create(String name, byte[] bytes) {
    return objects.putIfAbsent(name, bytes) == null;
  }

  @Override
  public Optional<byte[]> read(String name, long offset, int length) {
    return Optional.ofNullable(objects.get(name))
        .map(
            bytes ->
                Arrays.copyOfRange(
                    bytes,
                    (int) Math.min(offset, bytes.length),
                    (int) Math.min(offset + length, bytes.length)));
  }

  @Override
  public List<String> list(String folder) {
    return walk(folder).stream().map(item -> item.name().substring(folder.length() + 1)).toList();
  }

  @Override
  public List<Item> walk(String folder) {
    return objects.keySet().stream()
        .filter(name -> folder.isEmpty() || name.startsWith(folder + "/"))
        .map(name -> new Item(name, objects.get(name).length, Instant.EPOCH))
        .toList();
  }

  @Override
  public List<String> sample(int most) {
    return objects.keySet().stream().limit(most).toList();
  }

  @Override
  public boolean hasPrefix(String folder, String start) {
    return list(folder).stream().anyMatch(name -> name.startsWith(start));
  }

  @Override
  public void delete(String name) {
    objects.remove(name);
  }
}
