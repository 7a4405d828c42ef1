import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Counts the words in some files, each file on a thread of its own. */
final class WordCount {
  private static final PhaseTime.Phase INDEX = new PhaseTime.Phase("index", "java");
  private static final PhaseTime.Phase READ = new PhaseTime.Phase("read", "java");
  private static final PhaseTime.Phase COUNT = new PhaseTime.Phase("count", "java");

  private static int countDistinctWords(String text) {
    Map<String, Integer> counts = new TreeMap<>();
    for (String word : text.split("\\W+"))
      if (!word.isEmpty())
        counts.merge(word, 1, Integer::sum);
    return counts.size();
  }

  private static void index(String file) {
    try (var meter = new PhaseTime.Meter(); var indexing = INDEX.enter()) {
      String text;
      try (var reading = READ.enter()) {
        text = Files.readString(Path.of(file));
      }
      int words;
      try (var counting = COUNT.enter(); var own = meter.application()) {
        words = countDistinctWords(text);
      }
      System.out.println(file + ": " + words + " distinct words; counting took "
          + meter.applicationNanos() + " of the thread's " + meter.totalNanos()
          + " ns of CPU time");
    } catch (IOException failure) {
      System.err.println("cannot read " + file + ": " + failure);
    }
  }

  public static void main(String[] files) {
    for (String file : files)
      new Thread(() -> index(file)).start();
  }
}
