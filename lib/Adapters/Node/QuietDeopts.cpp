//===- QuietDeopts.cpp - Keeping V8's tracing out of node's output --------===//
//
// `phasetime run --jit` has V8 list its deoptimisations in a file. V8 prints
// the end of one message, "[marking dependent code ...", on standard output all
// the same. Node loads this as an addon, which drops just that text. It filters
// the C library's stream, which JavaScript's own output does not go through.
//
//===----------------------------------------------------------------------===//

#include <cstdio>
#include <string_view>

static ssize_t writeUnlessTraced(void *Output, const char *Data, size_t Size) {
  constexpr std::string_view Start = ") (opt id ";
  std::string_view Text(Data, Size);
  if (Text.rfind(Start, 0) == 0 &&
      Text.find(") for deoptimization, reason: ") != Text.npos)
    return Size;
  return std::fwrite(Data, 1, Size, static_cast<FILE *>(Output));
}

// NOLINTNEXTLINE(readability-identifier-naming): Node looks for this name.
extern "C" void *napi_register_module_v1(void * /*Env*/, void *Exports) {
  FILE *Filtered = fopencookie(stdout, "w", {nullptr, writeUnlessTraced});
  if (!Filtered)
    return Exports;
  // As node's own stream is, so that each call of printf is one write.
  std::setvbuf(Filtered, nullptr, _IONBF, 0);
  // Another addon may ask for the descriptor.
  Filtered->_fileno = fileno(stdout);
  stdout = Filtered;
  return Exports;
}
