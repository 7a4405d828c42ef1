//===- OutputFile.h - Files that appear whole or not at all -----*- C++ -*-===//
//
// Nothing here installs a signal handler, raises a signal or ends the process.
//
//===----------------------------------------------------------------------===//

#ifndef PHASETIME_LIB_HOST_OUTPUTFILE_H
#define PHASETIME_LIB_HOST_OUTPUTFILE_H

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

namespace phasetime::detail {

#ifdef _WIN32
inline constexpr std::string_view PathSeparators = "/\\";
#else
inline constexpr std::string_view PathSeparators = "/";
#endif

/// Returns the working directory with a separator at its end; empty if unknown.
std::string workingDirectory();
bool isAbsolutePath(std::string_view Path);

/// What a path leads to. A stream is a pipe, a device or an open descriptor.
enum class FileKind { Missing, Regular, Directory, Stream };
FileKind kindOfFile(const std::string &Path);

/// Ignores failure, which a write into the directory will report.
void makeDirectory(const std::string &Path);

/// Returns a new name for a hidden file in the folder of \p Path.
std::string temporaryBeside(const std::string &Path);

inline constexpr int StandardOutput = 1, StandardError = 2;

/// Makes \p Contents the contents of \p Path, through a hidden temporary file
/// beside it, so that readers see the old file or the new and a failure leaves
/// the old. A symbolic link is followed; an existing pipe or device is written
/// in place, and so is a descriptor such as /dev/stdout, whatever it leads to.
/// So is a file that cannot be replaced by one with the same owner, such as a
/// mount point. Gives up on a named pipe that nobody opens within a second.
std::error_code replaceFile(const std::string &Path, std::string_view Contents);

/// Writes all of \p Contents to the open descriptor \p FD, and leaves there the
/// part that a failure kept back. Gives up on a descriptor that does not block,
/// if it stays full for ten seconds.
std::error_code writeAndConsume(int FD, std::string_view &Contents);
inline std::error_code writeToDescriptor(int FD, std::string_view Contents) {
  return writeAndConsume(FD, Contents);
}

/// As writeAndConsume(), for whole lines. A pipe, socket or terminal may have
/// other writers and a slow reader, so there each line arrives unbroken by
/// those of other processes that call this, and the write times out when
/// \p KeepWaiting, which is asked every few milliseconds, returns false.
std::error_code writeLines(int FD, std::string_view &Lines,
                           const std::function<bool()> &KeepWaiting);

std::error_code closeDescriptor(int FD);
inline std::error_code writeAndClose(int FD, std::string_view Contents) {
  std::error_code Written = writeToDescriptor(FD, Contents);
  std::error_code Closed = closeDescriptor(FD);
  return Written ? Written : Closed;
}

/// A descriptor that stays open while the host runs. The host may close any
/// descriptor and get its number back for a file of its own, so this one takes
/// a number that is seldom reached, and is checked before each use.
class KeptDescriptor {
public:
  KeptDescriptor() = default;
  /// Takes over \p Opened.
  explicit KeptDescriptor(int Opened);
  KeptDescriptor(const KeptDescriptor &) = delete;
  KeptDescriptor &operator=(KeptDescriptor &&Other) noexcept {
    std::swap(FD, Other.FD);
    std::swap(File, Other.File);
    return *this;
  }
  ~KeptDescriptor() { std::ignore = close(); }

  /// Returns -1 if there is none, or if the host has closed it.
  int get() const;
  std::error_code close() {
    int Own = get();
    FD = -1;
    return Own < 0 ? std::error_code() : closeDescriptor(Own);
  }

  /// The device and the inode that it was opened for; zeros if it never was.
  using Identity = std::pair<uint64_t, uint64_t>;
  Identity identity() const { return File; }

private:
  int FD = -1;
  Identity File;
};

enum class Opening {
  /// Empties the file, and does not wait for the reader of a named pipe.
  Begin,
  /// Keeps the file's contents, and waits for a reader as replaceFile() does.
  Resume
};

/// Opens \p Path, so that each write goes to what is then its end. Creates it
/// if it is missing, and treats descriptors as replaceFile() does.
std::error_code openLog(const std::string &Path, Opening How,
                        KeptDescriptor &Log);

/// Reserves \p Path for the rest of this process's life. Returns false if
/// another process has it: one that is still running, or an earlier job of the
/// same command. Keeps no descriptor and makes no file.
bool reserveFile(const std::string &Path);

/// Returns whether \p FD leads to a terminal that may take colours.
bool isTerminal(int FD);
/// Does the same for a path that names a descriptor, such as /dev/stdout.
bool isTerminal(std::string Path);

/// Writes out what the host has put in C's stdout, unless another thread is
/// using that.
void flushStandardOutput();

} // namespace phasetime::detail

#endif // PHASETIME_LIB_HOST_OUTPUTFILE_H
