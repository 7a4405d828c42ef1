// Prints a trace as the engine of Chrome's Performance panel understands it.
(async () => {
  const {analyzeTrace} = await import(
      require.resolve("@paulirish/trace_engine/analyze-trace.mjs"));
  const {parsedTrace} = await analyzeTrace(process.argv[2]);
  const print = ({entry, depth, selfTime, children}) => {
    console.log(`depth ${depth}: ${entry.name}, ${entry.dur} us, ` +
                `self ${selfTime} us`);
    children.forEach(print);
  };
  for (const {threads} of parsedTrace.data.Renderer.processes.values()) {
    for (const {name, tree} of threads.values()) {
      console.log(`thread ${name}`);
      tree?.roots.forEach(print);
    }
  }
})();
