package io.authcsher.lake.internal.table.definition;

import static io.authcsher.lake.internal.text.Text.quote;
import static io.authcsher.lake.internal.text.Text.quoteAll;

import io.authcsher.lake.Field;
import io.authcsher.lake.InvalidInputException;
import io.authcsher.lake.internal.table.encoding.Bins;
import io.authcsher.lake.internal.table.encoding.Declaration;
import io.authcsher.lake.internal.table.encoding.Fit;
import io.authcsher.lake.internal.table.encoding.Policy;
import io.authcsher.lake.internal.table.encoding.Profile;
import io.authcsher.lake.internal.table.schema.Column;
import io.authcsher.lake.internal.table.schema.Traits;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Makes the columns that a table starts with or gains. */
public final class NewColumns {
  private NewColumns() {}

  public static Column of(
      Declaration declaration,
      String storedName,
      Column.Role role,
      Traits traits,
      boolean mayBeNull,
      boolean added) {
    Field field = declaration.field();
    requireNoStrayDeclaration(declaration, role);
    if (role != Column.Role.PROTECTED) {
      return new Column(
          field.name(), storedName, field.type(), role, null, Policy.INFERRED, null, traits, added);
    }
    requireProtectable(List.of(declaration));
    Bins bins = binsOf(declaration, traits);
    Fit fit = declaration.fit(null, Profile.EMPTY, mayBeNull, bins);
    return new Column(
        field.name(),
        storedName,
        field.type(),
        role,
        fit.encoding(),
        fit.policy(),
        bins,
        traits,
        added);
  }

  /** Returns the declared bins as the column stores its values, which a CHAR pads. */
  static @Nullable Bins binsOf(Declaration declaration, Traits traits) {
    Bins bins = declaration.bins();
    return bins == null
        ? null
        : new Bins(
            bins.buckets(),
            bins.values().stream()
                .map(text -> String.valueOf(traits.admit(declaration.field().name(), text)))
                .distinct()
                .toList(),
            bins.compact());
  }

  /** Returns a name that none of the others has, in any case. */
  public static String storedName(String name, Collection<String> taken) {
    Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    used.addAll(taken);
    String free = name;
    for (int use = 2; used.contains(free); use++) {
      free = name + "#" + use;
    }
    return free;
  }

  public static void requireProtectable(List<Declaration> protectedOnes) {
    List<String> text =
        protectedOnes.stream()
            .filter(column -> !column.field().type().isNumeric() && column.bins() == null)
            .map(column -> column.field().name())
            .toList();
    if (!text.isEmpty()) {
      throw new InvalidInputException(
          "Text and bytes cannot be protected, and nothing is stored in the clear unless you name it. Name %s in the option 'clear', leave it out of the data, or list a text's values in the option 'categories.COLUMN' to hide them. Before ADD COLUMNS, set that option with SET TBLPROPERTIES."
              .formatted(quoteAll(text)));
    }
  }

  static void requireNoStrayDeclaration(Declaration declaration, Column.Role role) {
    if (role != Column.Role.PROTECTED && !declaration.isEmpty()) {
      throw new InvalidInputException(
          "Column %s is stored in the clear, so it takes no bounds, scale, nullable, categories or buckets option. Remove that option."
              .formatted(quote(declaration.field().name())));
    }
  }
}
