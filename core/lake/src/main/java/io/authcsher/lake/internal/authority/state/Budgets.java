package io.authcsher.lake.internal.authority.state;

import static io.authcsher.lake.internal.common.codec.Codecs.DECIMAL;
import static io.authcsher.lake.internal.common.codec.Codecs.ID;
import static io.authcsher.lake.internal.common.codec.Codecs.TEXT;
import static io.authcsher.lake.internal.common.codec.Codecs.map;
import static io.authcsher.lake.internal.text.Text.quote;
import static java.util.Objects.requireNonNull;

import io.authcsher.lake.DeniedException;
import io.authcsher.lake.internal.authority.Asked;
import io.authcsher.lake.internal.authority.Epsilons;
import io.authcsher.lake.internal.authority.Names;
import io.authcsher.lake.internal.common.codec.Codec;
import io.authcsher.lake.internal.common.store.Store;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Records what each application has spent of each producer's budget for each table. One record of
 * the application's ledger pays all of a query's budgets, so it pays all or none.
 *
 * <p>A paid charge also gets a receipt under its id. Whoever adds a record first writes the receipt
 * of the one before, so no crash can hide a payment, and none has to be searched for.
 */
record Budgets(Store store, Ends ends) {
  private static final Codec<String> RECEIPT = TEXT.inField("fingerprint");
  private static final int PAID = 0;
  private static final int LOGGED = 1;

  /** The totals that an application has spent, by producer and table. */
  record Spent(Map<String, BigDecimal> totals) {
    static final Spent NOTHING = new Spent(Map.of());

    BigDecimal on(String producer, String table) {
      return totals.getOrDefault(accountOf(producer, table), BigDecimal.ZERO);
    }

    /**
     * Adds the epsilon to each use's total. A table that the query uses twice is charged only once.
     */
    private Spent plus(BigDecimal epsilon, List<Asked.Use> uses) {
      Map<String, BigDecimal> next = new TreeMap<>(totals);
      for (Asked.Use use : uses) {
        next.put(
            accountOf(use.producer(), use.table()), on(use.producer(), use.table()).add(epsilon));
      }
      return new Spent(next);
    }

    /** Joins the two names with a space, which no producer's name has. */
    private static String accountOf(String producer, String table) {
      return Names.require(producer) + " " + table;
    }
  }

  private record Payment(UUID charge, String fingerprint, Spent spent) {
    static final Codec<Payment> CODEC =
        Codec.object(
            (payment, out) ->
                out.put("charge", ID, payment.charge)
                    .put("fingerprint", TEXT, payment.fingerprint)
                    .put("spent", map(DECIMAL), payment.spent.totals()),
            in ->
                new Payment(
                    in.get("charge", ID),
                    in.get("fingerprint", TEXT),
                    new Spent(in.get("spent", map(DECIMAL)))));
  }

  Spent spentBy(String application) {
    Ledger<Payment> payments = payments(application);
    return payments.at(ends.sizeOf(payments) - 1).map(Payment::spent).orElse(Spent.NOTHING);
  }

  /**
   * Charges a query whose rules have been checked, unless it has paid already. Returns the totals
   * afterwards, or none if it uses no budget.
   */
  Spent charge(Asked asked) {
    List<Asked.Use> charged = asked.uses().stream().filter(use -> use.budget() != null).toList();
    String fingerprint = asked.fingerprint();
    Spent spent = charged.isEmpty() ? Spent.NOTHING : pay(asked, charged);
    if (!receiptOf(asked.application(), asked.charge(), fingerprint).equals(fingerprint)) {
      throw new DeniedException(
          "The id of the charge was used for another query, or under other rules. Ask again.");
    }
    return spent;
  }

  boolean isLogged(Asked asked) {
    return receipts(asked.application(), asked.charge()).at(LOGGED).isPresent();
  }

  void noteLogged(Asked asked) {
    receipts(asked.application(), asked.charge()).create(LOGGED, asked.fingerprint());
  }

  private Spent pay(Asked asked, List<Asked.Use> charged) {
    BigDecimal epsilon = asked.epsilon();
    if (epsilon == null) {
      throw new DeniedException(
          "The query spends no epsilon, which the rule 'private' demands. Use the same release for"
              + " all parties.");
    }
    Ledger<Payment> payments = payments(asked.application());
    while (true) {
      long size = ends.sizeOf(payments);
      Optional<Payment> last = payments.at(size - 1);
      last.ifPresent(
          payment -> receiptOf(asked.application(), payment.charge(), payment.fingerprint()));
      Spent before = last.map(Payment::spent).orElse(Spent.NOTHING);
      if (receipts(asked.application(), asked.charge()).at(PAID).isPresent()) {
        return spentBy(asked.application());
      }
      charged.forEach(use -> requireLeft(asked.application(), use, before, epsilon));
      Spent after = before.plus(epsilon, charged);
      if (payments.create(size, new Payment(asked.charge(), asked.fingerprint(), after))) {
        return after;
      }
    }
  }

  private static void requireLeft(
      String application, Asked.Use use, Spent spent, BigDecimal epsilon) {
    BigDecimal left =
        Epsilons.left(requireNonNull(use.budget()), spent.on(use.producer(), use.table()));
    if (left.compareTo(epsilon) < 0) {
      throw new DeniedException(
          "The privacy budget that producer %s gave application %s for table %s has %s left, and the query needs %s. %s the producer to raise --epsilon with 'authcsher grant'."
              .formatted(
                  quote(use.producer()),
                  quote(application),
                  quote(use.table()),
                  left.toPlainString(),
                  epsilon.toPlainString(),
                  left.signum() == 0 ? "Ask" : "Give the query a smaller epsilon, or ask"));
    }
  }

  /** Writes a receipt unless the charge has one. Returns the receipt's fingerprint. */
  private String receiptOf(String application, UUID charge, String fingerprint) {
    Ledger<String> receipts = receipts(application, charge);
    return receipts
        .at(PAID)
        .orElseGet(
            () ->
                receipts.create(PAID, fingerprint) ? fingerprint : receipts.at(PAID).orElseThrow());
  }

  private Ledger<String> receipts(String application, UUID charge) {
    return new Ledger<>(store, "charges/" + Names.require(application) + "/" + charge, RECEIPT);
  }

  private Ledger<Payment> payments(String application) {
    return new Ledger<>(store, "budgets/" + Names.require(application), Payment.CODEC);
  }
}
