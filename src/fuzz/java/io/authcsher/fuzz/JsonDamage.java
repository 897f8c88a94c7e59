package io.authcsher.fuzz;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Edits one value of a JSON text, and leaves it well formed. */
final class JsonDamage {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-1",
          "1",
          "2",
          "33",
          "65",
          "128",
          "1024",
          "32768",
          "4194304",
          "2147483647",
          "-2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "0.5",
          "1e-320",
          "1e308",
          "-1e308",
          "9".repeat(60),
          "\"" + "9".repeat(5000) + "\"");
  private static final List<String> OTHERS =
      List.of("null", "true", "false", "\"\"", "\"AA==\"", "[]", "[null]", "{}", "[{}]");

  /** A value in its parent. */
  private record Place(JsonElement value, Consumer<JsonElement> set, Runnable remove) {}

  private JsonDamage() {}

  static String edit(String json, Damage damage) {
    JsonArray root = new JsonArray();
    try {
      root.add(JsonParser.parseString(json));
    } catch (JsonParseException brokenByAnEarlierEdit) {
      return json;
    }
    List<Place> places = new ArrayList<>();
    collect(root, places);
    Place place = damage.pick(places);
    switch (damage.below(8)) {
      case 0, 1 -> place.remove().run();
      case 2 -> place.set().accept(JsonParser.parseString(damage.pick(OTHERS)));
      case 3 -> place.set().accept(damage.pick(places).value().deepCopy());
      default -> place.set().accept(another(place.value(), damage));
    }
    return root.isEmpty() ? "" : root.get(0).toString();
  }

  /** Returns another value of the same type, so that it passes Gson and meets our own checks. */
  private static JsonElement another(JsonElement value, Damage damage) {
    if (value instanceof JsonArray array && !array.isEmpty()) {
      array.add(damage.pick(array.asList()).deepCopy());
      return array;
    }
    if (value instanceof JsonObject object && !object.isEmpty()) {
      object.add(
          damage.pick(NUMBERS), object.get(damage.pick(List.copyOf(object.keySet()))).deepCopy());
      return object;
    }
    if (!(value instanceof JsonPrimitive primitive)) {
      return JsonParser.parseString(damage.pick(OTHERS));
    }
    if (primitive.isBoolean()) {
      return new JsonPrimitive(!primitive.getAsBoolean());
    }
    if (primitive.isString()) {
      return new JsonPrimitive(damage.editText(primitive.getAsString()));
    }
    return damage.below(4) == 0
        ? new JsonPrimitive(damage.below(256) - 8)
        : JsonParser.parseString(damage.pick(NUMBERS));
  }

  private static void collect(JsonElement parent, List<Place> places) {
    if (parent instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        int at = i;
        places.add(new Place(array.get(at), other -> array.set(at, other), () -> array.remove(at)));
        collect(array.get(at), places);
      }
    } else if (parent instanceof JsonObject object) {
      object
          .asMap()
          .forEach(
              (name, value) -> {
                places.add(
                    new Place(value, other -> object.add(name, other), () -> object.remove(name)));
                collect(value, places);
              });
    }
  }
}
