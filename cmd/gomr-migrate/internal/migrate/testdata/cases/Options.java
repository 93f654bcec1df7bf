import java.io.*;
import java.util.*;
import joptsimple.*;
import org.kohsuke.args4j.*;

class Args4j {
  enum Mode { FAST, VERY_SLOW }

  static class Common {
    @Option(name = "-v", aliases = {"--verbose", "-V"}, usage = "say more") boolean verbose;
    @Option(name = "-h", help = true) private Boolean help;
  }

  static class Settings extends Common {
    static final String INPUT = "-input";
    @Option(name = INPUT, metaVar = "[path]", required = true, usage = "input path") String input;
    @Option(name = "-n", aliases = "--count") int n = 1;
    @Option(name = "-l") Long limit;
    @Option(name = "-f") float share;
    @Option(name = "-d") double rate = 0.5;
    @Option(name = "-m") Mode mode = Mode.FAST;
    @Option(name = "-o") File out;
    @Option(name = "-t") List<String> tags;
    @Argument(index = 1, multiValued = true) List<Integer> rest = new ArrayList<>();
    @Argument(metaVar = "FIRST", required = true) String first;
    String seen = "";

    @Option(name = "-s") void see(String s) { seen += s; }

    public String toString() {
      return verbose + " " + input + " " + n + " " + limit + " " + share + " " + rate + " " + mode + " " + out + " " + tags
          + " " + first + " " + rest + " " + seen;
    }
  }

  @Option(name = "-x", usage = "the one option", metaVar = "N") int x;

  void run(String... args) {
    CmdLineParser parser = new CmdLineParser(this);
    parser.setUsageWidth(100);
    try {
      parser.parseArgument(Arrays.asList(args));
      System.out.println(x + parser.printExample(OptionHandlerFilter.ALL));
    } catch (CmdLineException e) {
      System.out.println(e.getMessage());
      e.getParser().printUsage(System.err);
      parser.printSingleLineUsage(System.err);
    }
  }

  public static void main(String[] unused) throws IOException {
    try (PrintWriter file = new PrintWriter("more")) {
      file.print("-n\n12\n");
    }
    String[] words = ("-v|--verbose=no|-h|-input|-input=a=b|-n|--count=7|-n 3|-l|-f|-d|-m|-m=very-slow|fast|-o|a//b/|-t|-t=x|-s|"
        + "-5|3|+4|1.5|2147483648||-|--|-x|-n=|@more|@none|-l=9223372036854775807|-d=NaN|-f=1e50|-s=é").split("\\|");
    Random random = new Random(1);
    for (int i = 0; i < 280; i++) {
      List<String> args = new ArrayList<>(List.of(words[i % words.length]));
      for (int j = random.nextInt(3); j > 0; j--) args.add(words[random.nextInt(words.length)]);
      if (i % 4 > 0) args.addAll(0, List.of("-input", "in", "one").subList(0, i % 4 == 1 ? 2 : 3));
      Settings settings = new Settings();
      try {
        new CmdLineParser(settings, ParserProperties.defaults().withUsageWidth(100)).parseArgument(args.toArray(new String[0]));
        System.out.println(args + " " + settings);
      } catch (CmdLineException e) {
        System.out.println(args + " " + e.getMessage());
      }
    }
    new Args4j().run("-x", "-1");
    new Args4j().run("a");
  }
}

class JoptSimple {
  static String parse(String[] args, boolean lenient) throws IOException {
    OptionParser parser = new OptionParser();
    if (lenient) parser.allowsUnrecognizedOptions();
    parser.accepts("v");
    OptionSpec<Void> help = parser.acceptsAll(Arrays.asList("h", "help", "?"), "show help").forHelp();
    OptionSpec<String> input = parser.accepts("input", "where").withRequiredArg().describedAs("path").required();
    ArgumentAcceptingOptionSpec<Integer> count = parser.acceptsAll(List.of("n", "number")).withOptionalArg().ofType(Integer.class);
    count.defaultsTo(1);
    OptionSpec<Long> limits = parser.accepts("limits").withRequiredArg().ofType(Long.class).withValuesSeparatedBy(',');
    OptionSpec<Double> rate = parser.accepts("r").withRequiredArg().ofType(Double.class).defaultsTo(0.5);
    parser.accepts("index").withRequiredArg().ofType(Boolean.class);
    parser.accepts("tag").withOptionalArg().ofType(String.class).defaultsTo("a", "b");
    try {
      OptionSet options = parser.parse(args);
      if (options.has(help)) parser.printHelpOn(System.err);
      Boolean index = (Boolean) options.valueOf("index");
      return options.has("v") + " " + options.has("?") + options.hasOptions() + options.hasArgument("n")
          + options.hasArgument(count) + " " + options.valueOf(input) + " " + count.value(options) + " " + limits.values(options)
          + options.valuesOf(rate) + " " + index + " " + options.valueOf("tag") + " " + options.valueOf("none") + " "
          + options.nonOptionArguments();
    } catch (OptionException e) {
      return "refused";
    }
  }

  public static void main(String[] unused) throws IOException {
    String[] words = ("-v|--v|-vn3|-vn|-vx|-h|--he|-?|--input|--inp=a=b|--in|-input|-n|--number=|-num|-n=4|--limits|--l=1,,2|-l,|-r|"
        + "-r1e3|--ind=TRUE|--tag|--tag=x|-t|-5|3|x|1,2|2147483648||-|--|---|--=|-v=1").split("\\|");
    Random random = new Random(1);
    for (int i = 0; i < 288; i++) {
      List<String> args = new ArrayList<>(List.of(words[i % words.length]));
      for (int j = random.nextInt(3); j > 0; j--) args.add(words[random.nextInt(words.length)]);
      if (i % 5 > 0) args.add(0, "--input=in");
      System.out.println(args + " " + parse(args.toArray(new String[0]), i % 7 == 0));
    }
    for (String name : new String[] {"-a", "a b", "é_.-"}) {
      try {
        new OptionParser().accepts(name);
      } catch (OptionException e) {
        System.out.println(name + " is illegal");
      }
    }
  }
}
