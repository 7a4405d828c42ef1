/** Scopes and thread meters for Java, over PhaseTime's C API. */
final class PhaseTime {
  static {
    System.loadLibrary("phasetimejni");
    // This reads PHASETIME_OPTIONS. The report is made when the JVM exits.
    String problem = start();
    if (problem != null)
      throw new IllegalArgumentException(problem);
  }

  /** One run of a phase. It must end on the system thread where it began. */
  interface Scope extends AutoCloseable {
    @Override
    void close();
  }

  /** A named kind of work. Keep it in a static field. */
  static final class Phase {
    private final long handle;

    Phase(String name, String group) { handle = getPhase(name, group); }

    Scope enter() {
      long scope = PhaseTime.enter(handle);
      return () -> leave(scope);
    }
  }

  /** Divides one thread's CPU time between the application and all else. */
  static final class Meter implements AutoCloseable {
    private long handle = createMeter();

    /** Charges the thread's time to the application until the scope ends. */
    Scope application() {
      setMeterRunning(handle, true);
      return () -> setMeterRunning(handle, false);
    }

    /** These return -1 if the system cannot measure the time. */
    long applicationNanos() { return readMeter(handle, false); }
    long totalNanos() { return readMeter(handle, true); }

    @Override
    public void close() {
      destroyMeter(handle);
      handle = 0;
    }
  }

  private static native String start();
  private static native long getPhase(String name, String group);
  private static native long enter(long phase);
  private static native void leave(long scope);
  private static native long createMeter();
  private static native void setMeterRunning(long meter, boolean running);
  private static native long readMeter(long meter, boolean total);
  private static native void destroyMeter(long meter);
}
