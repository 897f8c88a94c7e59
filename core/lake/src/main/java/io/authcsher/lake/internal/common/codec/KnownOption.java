package io.authcsher.lake.internal.common.codec;

import java.util.List;

/**
 * An option or a setting that users may give. Messages list these, and the reference is generated
 * from them.
 *
 * @param name the name, in which a word in capitals stands for one that the user chooses
 * @param meaning whole sentences, in Markdown
 * @param byDefault what holds if it is not given, or nothing
 */
public record KnownOption(String name, String meaning, String byDefault) {
  public static List<String> namesOf(List<KnownOption> options) {
    return options.stream().map(KnownOption::name).toList();
  }
}
