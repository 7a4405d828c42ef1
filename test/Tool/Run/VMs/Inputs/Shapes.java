/** Gets compiled in each tier, and then deoptimised by a second subclass. */
public class Shapes {
  interface Shape { int corners(); }
  static class Square implements Shape { public int corners() { return 4; } }
  static class Circle implements Shape { public int corners() { return 0; } }

  static int count(Shape shape) { return shape.corners() + 1; }

  public static void main(String[] arguments) {
    Shape[] shapes = {new Square(), new Circle()};
    int sum = 0;
    for (int i = 0; i < 200000; i++)
      sum += count(shapes[i < 190000 ? 0 : 1]);
    System.out.println(sum + " " + System.getProperty("secret"));
    if (arguments.length > 0)
      try {
        new ProcessBuilder("kill", "-9", "" + ProcessHandle.current().pid()).start();
        Thread.sleep(600000);
      } catch (Exception unexpected) {}
    System.exit(3);
  }
}
