//===- OutputPath.h - The file that an output flag stands for ---*- C++ -*-===//

#ifndef PHASETIME_LIB_DRIVER_OUTPUTPATH_H
#define PHASETIME_LIB_DRIVER_OUTPUTPATH_H

#include <string>
#include <system_error>

namespace phasetime::detail {

/// A file that no other recording of this command writes.
class OutputPath {
public:
  /// \p Pattern is a file or a directory, with %p for the process id. If it is
  /// relative, it starts from \p Base, which is taken as it is. In a directory,
  /// the file's name ends in \p Extension.
  OutputPath(const std::string &Pattern, const std::string &Base,
             const char *Extension);

  /// Returns the path, after making its directory if the pattern named that.
  const std::string &prepare() const;

  /// Returns whether it is a pipe, a device or a descriptor, which processes
  /// share.
  bool isStream() const { return IsStream; }

  /// Returns "cannot write 'PATH': CAUSE".
  std::string describeFailure(std::error_code Cause) const;

private:
  std::string Path;
  bool InDirectory = false, IsStream = false;
};

} // namespace phasetime::detail

#endif // PHASETIME_LIB_DRIVER_OUTPUTPATH_H
