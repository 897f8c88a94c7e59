package io.authcsher.demos;

import static java.util.Objects.requireNonNull;

import io.authcsher.audit.AuditDataset;
import io.authcsher.audit.AuditKey;
import io.authcsher.audit.AuditQuery;
import io.authcsher.audit.Receipt;
import io.authcsher.audit.Totals;
import io.authcsher.audit.internal.dataset.Manifest;
import io.authcsher.audit.internal.dataset.ReceiptFile;
import io.authcsher.audit.internal.scheme.Cipher;
import io.authcsher.audit.internal.scheme.PublicNumbers;
import io.authcsher.audit.internal.scheme.Scheme;
import io.authcsher.cli.common.Subcommand;
import io.authcsher.lake.AuthCsherException;
import io.authcsher.lake.Field;
import io.authcsher.lake.IntegrityException;
import io.authcsher.lake.ValueType;
import io.authcsher.lake.internal.home.Place;
import io.authcsher.lake.internal.home.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "audit",
    description = "Tally encrypted ballots, and catch a server that pads the tally.")
final class AuditExample extends Subcommand implements Callable<Integer> {
  private static final int BALLOTS = 300;
  private static final List<String> DISTRICTS = List.of("east", "north", "west");
  private static final List<Field> FIELDS =
      List.of(
          new Field("district", ValueType.STRING),
          new Field("yes", ValueType.BOOLEAN),
          new Field("no", ValueType.BOOLEAN));
  private static final AuditQuery QUERY = AuditQuery.TOTAL.groupBy("district");

  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("authcsher-example");
    try {
      AuditKey key = AuditKey.generate();
      AuditDataset ballots = AuditDataset.at("ballots", folder, Map.of());
      Random random = new Random(1);
      List<@Nullable Object[]> votes =
          random
              .ints(BALLOTS, 0, 100)
              .<@Nullable Object[]>mapToObj(
                  draw -> new Object[] {DISTRICTS.get(draw % 3), draw < 45, draw >= 45})
              .toList();
      ballots.write(key, FIELDS, Map.of("clear", "district"), votes);
      say(
          "1. The owner encrypted and signed %d ballots under a key of %d bits.",
          BALLOTS, PublicNumbers.DEFAULT_BITS);

      Receipt honest = ballots.sum(QUERY);
      say(
          "2. A server with no key tallied them by district, into a receipt of %,d bytes.",
          honest.toBytes().length);

      int districts = ballots.verify(key.publicKey(), QUERY, honest).groups().size();
      say(
          "3. An auditor with the public key alone accepted the tallies of %d districts.",
          districts);

      say("4. Only the owner can read them:");
      for (Totals.Group group : ballots.open(key, QUERY, honest).groups()) {
        say(
            "   %-6s %3s yes, %3s no",
            group.key().get(0),
            requireNonNull(group.sums().get("yes")),
            requireNonNull(group.sums().get("no")));
      }

      say("5. The server counts one district's ballots twice, and the auditor checks again:");
      try {
        ballots.verify(
            key.publicKey(), QUERY, padded(Place.of(Settings.of(folder), "ballots"), honest));
      } catch (IntegrityException refusal) {
        say("   %s", String.valueOf(refusal.getMessage()));
        return 0;
      }
      throw new AuthCsherException("The padded tally was accepted. Report this as a bug.");
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  /** Returns a well-formed sum of signed ballots, which is not the one that was asked for. */
  private static Receipt padded(Place place, Receipt honest) {
    Scheme scheme = Manifest.read(place).scheme();
    ReceiptFile file = ReceiptFile.read(honest.toBytes());
    List<byte[]> sums = new ArrayList<>(file.sums());
    Cipher first = scheme.read(sums.get(0));
    sums.set(0, scheme.toBytes(scheme.add(first, first)));
    return Receipt.fromBytes(new ReceiptFile(file.header(), sums).toBytes());
  }
}
