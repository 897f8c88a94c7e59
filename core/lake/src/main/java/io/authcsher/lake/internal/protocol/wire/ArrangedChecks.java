package io.authcsher.lake.internal.protocol.wire;

import static io.authcsher.lake.internal.protocol.wire.ArrangedRequest.MAX_COMPARED_DIGITS;
import static io.authcsher.lake.internal.protocol.wire.ArrangedRequest.MAX_HELD_BYTES;
import static io.authcsher.lake.internal.protocol.wire.Request.MAX_DIGITS;

import io.authcsher.lake.internal.protocol.wire.ArrangedHeader.WantedBits;
import io.authcsher.lake.internal.scheme.parameters.ExactPlanner;
import io.authcsher.lake.internal.table.file.DigitId;
import io.authcsher.lake.internal.table.file.ShareLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The checks that a keeper makes of an {@link ArrangedRequest} before it does any work for it. */
final class ArrangedChecks {
  private static final int MAX_DESCRIBED_DIGITS = 1 << 20;
  private static final int MIN_SLOTS = 1 << 14;
  private static final int MAX_SLOTS = 1 << 16;

  private ArrangedChecks() {}

  /** Checks the sizes, before anything is allocated for them. */
  static void requireWellFormed(ArrangedHeader header) {
    if (header.slots() < MIN_SLOTS || header.slots() > MAX_SLOTS) {
      throw Request.invalid("no ring has that many slots");
    }
    if (header.fillerLimbs() != header.target().limbs()
        && header.fillerLimbs() != ExactPlanner.LEAST_LIMBS) {
      throw Request.invalid("its fillers have neither all limbs nor the fewest");
    }
    int primes = header.target().primes().count();
    if (header.digits().isEmpty()
        || header.digits().size() > MAX_DIGITS
        || !header.digits().stream()
            .allMatch(digit -> digit.primes() >= 1 && digit.primes() <= primes)) {
      throw Request.invalid(
          "it needs 1 to %s digits, each under 1 to %s primes".formatted(MAX_DIGITS, primes));
    }
    if (header.bits().size() > MAX_COMPARED_DIGITS
        || !header.bits().stream().allMatch(bits -> hasDigitsOf(bits, header))) {
      throw Request.invalid(
          "it wants the bits of over %s digits, or of one that it does not read"
              .formatted(MAX_COMPARED_DIGITS));
    }
  }

  static void requireServable(ArrangedRequest request, ArrangedHeader header, int slots) {
    Target target = header.target();
    List<ShareLayout> files = header.files();
    if (!target.equals(target.under(0)) || slots != request.arrangement().slots()) {
      throw Request.invalid("it does not fit the key, or does not name the first prime");
    }
    if (files.stream().map(ShareLayout::file).distinct().count() != files.size()
        || files.size() > header.stripes().size()
        || Set.copyOf(request.digits()).size() != header.digits().size()) {
      throw Request.invalid("it names a file or a digit twice, or a file that it does not read");
    }
    requireStored(request.digits(), header);
    requireWholeDigits(header);
    if (request.heldBytes() > MAX_HELD_BYTES) {
      throw Request.invalid("its shares take over 256 MB");
    }
    if (header.firstPair() < 0 || header.firstPair() >= request.pairs()) {
      throw Request.invalid("its first pair is not in the pass");
    }
  }

  private static void requireStored(List<DigitId> digits, ArrangedHeader header) {
    List<ShareLayout> files = header.files();
    if (header.stripes().stream().mapToLong(name -> files.get(name.file()).digits().size()).sum()
        > MAX_DESCRIBED_DIGITS) {
      throw Request.invalid("its stripes have too many digits");
    }
    Set<DigitId> stored =
        header.stripes().stream()
            .flatMap(name -> files.get(name.file()).digits().stream())
            .map(ShareLayout.Digit::id)
            .collect(Collectors.toSet());
    if (!stored.containsAll(digits)) {
      throw Request.invalid("it names a digit that none of its stripes has");
    }
  }

  private static void requireWholeDigits(ArrangedHeader header) {
    Map<DigitId, Integer> widths = new HashMap<>();
    for (WantedBits wanted : header.bits()) {
      wanted.bits().digits().forEach(id -> widths.merge(id, wanted.bits().width(), Math::min));
    }
    if (header.files().stream()
        .flatMap(file -> file.digits().stream())
        .anyMatch(digit -> digit.bits() > widths.getOrDefault(digit.id(), digit.bits()))) {
      throw Request.invalid("it wants fewer bits of a digit than a file has");
    }
  }

  private static boolean hasDigitsOf(WantedBits wanted, ArrangedHeader header) {
    return wanted.primes() >= 1
        && wanted.bits().digits().stream()
            .allMatch(
                id ->
                    header.digits().stream()
                        .anyMatch(
                            read -> read.digit().equals(id) && read.primes() >= wanted.primes()));
  }
}
