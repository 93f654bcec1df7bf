import java.io.*;
import java.util.*;
import com.fasterxml.jackson.annotation.*;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.*;
import com.fasterxml.jackson.databind.node.*;
import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import org.json.*;

class JsonValues {
  static final String[] ALL = {
    "null", "true", "0", "-0", "7", "-1.0", "2.5", "1e2", "2147483648", "9223372036854775808", "1e999", "\"\"", "\" \"", "\"12\"",
    "\" +3 \"", "\"1.0\"", "\"null\"", "\"True\"", "\"tRUE\"", "\"NaN\"", "\"-INF\"", "\"</é\\u2028\\u0085\\n'=\"", "x", "007", "[]",
    "[1]", "[\"a\",null,2]", "{}", "{\"a\":1,\"b\":null}", "{\"a\":1,\"a\":2}", "[[\"k\",3]]", "[{\"n\":4},null]",
    "{\"n\":5,\"next\":{}}", "[1,", "",
  };
}

class BindGson {
  static class Base { String origin = "base"; }

  static class Event extends Base {
    static int ignored;
    transient int skipped = 3;
    @SerializedName("user_name") private String name;
    int n = 9;
    long at;
    double rate;
    boolean ok = true;
    Integer count;
    Long size;
    Double share;
    Boolean seen;
    List<String> tags;
    String[] words;
    Map<String, Integer> counts;
    List<Event> parts;
    Event next;
  }

  public static void main(String[] args) {
    Gson gson = new Gson();
    for (String name : "user_name n at rate ok count size share seen tags words counts parts next other".split(" ")) {
      System.out.print(name);
      for (String value : JsonValues.ALL) {
        try {
          JsonObject back = JsonParser.parseString(gson.toJson(gson.fromJson("{" + name + ":" + value + "}", Event.class))).getAsJsonObject();
          System.out.print(" " + back.get(name));
        } catch (RuntimeException e) {
          System.out.print(" !" + e.getClass().getSimpleName().charAt(0));
        }
      }
      System.out.println();
    }
    Event event = gson.fromJson("{user_name:'<é>', words:[a,null], counts:{z:1,y:null}, parts:[{}], tags:[], n:1, n:2}", Event.class);
    System.out.println(gson.toJson(event));
    System.out.println(new GsonBuilder().serializeNulls().disableHtmlEscaping().setPrettyPrinting().create().toJson(event));
    String none = args.length > 5 ? "{}" : null;
    System.out.println(gson.fromJson(none, Event.class) == null && gson.fromJson(" ", Event.class) == null);
    List<Long> numbers = gson.fromJson("[1,'2']", new TypeToken<List<Long>>() {}.getType());
    Map<String, Object> mixed = new HashMap<>();
    mixed.put("text", "a=b");
    mixed.put("number", 1.5f);
    mixed.put("none", null);
    System.out.println(gson.toJson(numbers) + gson.toJson(mixed) + gson.toJson("<") + gson.toJson(new int[] {1}));

    JsonObject tree = new JsonObject();
    JsonArray list = new JsonArray();
    tree.add("list", list);
    tree.add("null", JsonNull.INSTANCE);
    tree.addProperty("none", none);
    tree.addProperty("huge", 1e20);
    tree.addProperty("gone", true);
    tree.addProperty("letter", '&');
    list.add(Long.MIN_VALUE);
    list.add(Double.NaN);
    list.add(new JsonPrimitive(0.1f));
    System.out.println(tree.remove("gone") + " " + tree.remove("gone") + " " + tree + gson.toJson(tree));
    System.out.println(tree.get("huge").getAsInt() + " " + tree.get("huge").getAsLong() + " " + list.get(2).getAsDouble());
  }
}

class BindJackson {
  static class Base { public String origin = "base"; }

  static class Event extends Base {
    @JsonProperty("user_name") private String name;
    private int n = 9;
    public long at;
    public double rate;
    private boolean ok = true;
    @JsonProperty Integer count;
    public Long size;
    public Double share;
    public Boolean seen;
    public List<String> tags;
    public String[] words;
    public Map<String, Integer> counts;
    public List<Event> parts;
    private Event next;
    @JsonIgnore public String secret;
    private String hidden;

    public int getN() { return n; }
    void setN(int n) { this.n = n + 1; }
    public boolean isOk() { return ok; }
    public Event getNext() { return next; }
    public String getURLText() { return "computed"; }
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  static class Tolerant { public HashMap<String, Double> values; }

  public static void main(String[] args) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    for (String name : "user_name n at rate ok count size share seen tags words counts parts next secret hidden urltext".split(" ")) {
      System.out.print(name);
      for (String value : JsonValues.ALL) {
        try {
          Event event = mapper.readValue("{\"" + name + "\":" + value + "}", Event.class);
          System.out.print(" " + mapper.readTree(mapper.writeValueAsString(event)).get(name));
        } catch (IOException e) {
          System.out.print(" !");
        }
      }
      System.out.println();
    }
    System.out.println(mapper.writeValueAsString(mapper.readValue("{\"n\":1,\"n\":2} rest", Event.class)));
    System.out.println(mapper.readValue("{\"x\":[],\"values\":{\"q\":1,\"a\":2}}", Tolerant.class).values);
    System.out.println(mapper.readValue("null", Event.class) == null);
    mapper = new ObjectMapper();
    mapper.configure(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES, true).disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    mapper.setSerializationInclusion(JsonInclude.Include.NON_NULL);
    List<Event> events = mapper.readValue("[{\"x\":1,\"counts\":{\"a\":null}},null]", new TypeReference<List<Event>>() {});
    System.out.println(mapper.writeValueAsString(events) + mapper.writeValueAsString(1.5));

    String none = args.length > 5 ? "" : null;
    ObjectNode tree = mapper.createObjectNode().put("a", 'a').put("none", none).put("f", 0.1f).put("nan", Double.NaN).putNull("n");
    tree.putArray("list").add(1).add("<\u0001").add(Long.MIN_VALUE).addNull().addObject().put("in", true);
    tree.putObject("inner").set("empty", mapper.createArrayNode());
    tree.put("array", JsonNodeFactory.instance.arrayNode().addArray());
    tree.set("object", JsonNodeFactory.instance.objectNode());
    System.out.println(tree.remove("n") + " " + tree.remove("n") + " " + mapper.writeValueAsString(tree));
    System.out.println(tree.get("f").asDouble() + " " + tree.get("f").asText() + " " + tree.get("nan").asInt());
  }
}

class OrgJson {
  static String get(JSONObject o, JSONArray a, int way) {
    switch (way) {
      case 0: return o.getString("k") + a.getString(0);
      case 1: return o.getBoolean("k") + "" + a.getBoolean(0);
      case 2: return o.getInt("k") + "," + a.getInt(0);
      case 3: return o.getLong("k") + "," + a.getLong(0);
      case 4: return o.getDouble("k") + "," + a.getDouble(0);
      case 5: return o.getJSONObject("k") + "" + a.getJSONObject(0).length();
      case 6: return o.getJSONArray("k") + "" + a.getJSONArray(0).isEmpty();
      case 7: return o.get("k") + "," + a.get(0) + (o.get("k") instanceof String) + (a.get(0) == JSONObject.NULL);
      case 8: return o.optString("k") + o.optString("k", "d") + o.optString("k", null) + a.optString(0) + a.optString(-1);
      case 9: return o.optBoolean("k") + "" + o.optBoolean("k", true) + o.optInt("k") + "," + o.optInt("k", -1);
      case 10: return o.optLong("k") + "," + o.optLong("k", -1) + "," + o.optDouble("k") + "," + o.optDouble("k", -1);
      case 11: return o.optJSONObject("k") + "" + o.optJSONArray("k") + a.optJSONObject(0) + o.opt("k");
      default: return o.has("k") + "" + o.isNull("k") + a.isNull(0) + o.isEmpty() + a.length() + o + a;
    }
  }

  public static void main(String[] args) {
    List<String> values = new ArrayList<>(Arrays.asList(JsonValues.ALL));
    values.addAll(Arrays.asList(Json.TEXTS));
    values.addAll(List.of("1.50", "-0.0", "-01", "1.5f", "0x1.8p1", "a b ", "{1.0:a,true:b;}", "[,]", "'\\u+041'", "[1;2]"));
    for (String value : values) {
      try {
        JSONObject o = new JSONObject(value.isEmpty() ? "{}" : "{k:" + value + "}");
        JSONArray a = new JSONArray("[" + value + "]");
        for (int way = 0; way < 13; way++) {
          try {
            System.out.print(get(o, a, way) + " ");
          } catch (JSONException e) {
            System.out.print("! ");
          }
        }
        System.out.println();
      } catch (JSONException e) {
        System.out.println("refused " + value);
      }
    }
    String none = args.length > 5 ? "" : null;
    JSONObject o = new JSONObject().put("zebra", 'a').put("gone", 1L).put("gone", none).put("f", 2.50f).put("d", 100.0);
    o.put("list", Arrays.asList("a", "b")).put("null", JSONObject.NULL).put("big", 1e20).put("last", true);
    JSONArray a = new JSONArray(List.of(1, 2)).put(3).put(none).put(o).put(new JSONArray());
    System.out.println(o.remove("last") + " " + o.remove("last") + a + JSONObject.quote(none) + o.getInt("big") + o.getDouble("f"));
    for (String key : o.keySet()) System.out.print(key + " ");
    for (Iterator<String> keys = o.keys(); keys.hasNext(); ) System.out.print(keys.next() + " ");
    for (Object element : a) System.out.println(element instanceof JSONObject ? ((JSONObject) element).length() : -1);
    try {
      o.put("nan", Double.NaN);
    } catch (JSONException e) {
      System.out.println("not finite");
    }
  }
}

class UnboundJson {
  static class Shape { int sides; }
  static class Square extends Shape {}
  static class Dated { @JsonFormat(pattern = "yyyy") public String day; }
  static class Point { public int x; }

  public static void main(String[] args) throws IOException {
    new Gson().fromJson(args[0], Shape.class); // marked: that none extends
    new Gson().fromJson(args[0], Map.class); // marked: reading JSON into a Map
    new ObjectMapper().readValue(args[0], Dated.class); // marked: @JsonFormat
    new JSONObject().put("a", new Point()); // marked: as a value for org.json
    System.out.println(new JSONObject(args[0]).get("a") instanceof Number); // marked: exact class
    try {
      new ObjectMapper().readValue(args[0], Point.class); // marked: catch both
    } catch (JsonMappingException e) {
      System.out.println("does not fit");
    }
  }
}
