//===- OutputFileTest.cpp - Files that appear whole or not at all ---------===//

#include "Host/OutputFile.h"

#include <gtest/gtest.h>

#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

/// Returns the error's text, or "" if there is none.
static std::string put(const std::string &Path, std::string_view Contents) {
  std::error_code EC = phasetime::detail::replaceFile(Path, Contents);
  return EC ? EC.message() : "";
}

static constexpr unsigned Nobody = 65534;

/// Writes from a child process, which gives up being root. Returns whether it
/// succeeded.
static bool putWithoutPrivilege(const std::string &Path,
                                std::string_view Contents) {
  pid_t Child = fork();
  if (!Child)
    _exit((geteuid() == 0 && setuid(Nobody) != 0) ||
          !put(Path, Contents).empty());
  int Status = -1;
  waitpid(Child, &Status, 0);
  return Status == 0;
}

static std::string get(const std::string &Path) {
  std::string Contents;
  std::getline(std::ifstream(Path), Contents);
  return Contents;
}

static std::string pathOf(int FD) { return "/dev/fd/" + std::to_string(FD); }

namespace {

class OutputFile : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_TRUE(mkdtemp(Folder.data()));
    Path = Folder + "/report";
  }
  void TearDown() override { fs::remove_all(Folder); }

  long numFiles() const {
    return std::distance(fs::directory_iterator(Folder), {});
  }

  std::string Folder = testing::TempDir() + "phasetime-XXXXXX";
  std::string Path;
};

} // namespace

TEST_F(OutputFile, AReaderKeepsTheOldContents) {
  ASSERT_EQ(put(Path, "old"), "");
  std::ifstream Reader(Path);
  ASSERT_EQ(put(Path, "new"), "");
  std::string Seen;
  Reader >> Seen;
  EXPECT_EQ(Seen, "old");
  EXPECT_EQ(get(Path), "new");
  EXPECT_EQ(numFiles(), 1);
}

TEST_F(OutputFile, KeepsPermissions) {
  ASSERT_EQ(put(Path, "old"), "");
  fs::permissions(Path, fs::perms(0640));
  ASSERT_EQ(put(Path, "new"), "");
  EXPECT_EQ(fs::status(Path).permissions(), fs::perms(0640));
}

TEST_F(OutputFile, KeepsTheOwner) {
  ASSERT_EQ(put(Path, "old"), "");
  if (chown(Path.c_str(), Nobody, Nobody) != 0)
    GTEST_SKIP() << "only root can give a file away";
  ASSERT_EQ(put(Path, "new"), "");
  struct stat Status;
  ASSERT_EQ(stat(Path.c_str(), &Status), 0);
  EXPECT_EQ(Status.st_uid, Nobody);
  EXPECT_EQ(Status.st_gid, Nobody);
}

TEST_F(OutputFile, AnotherUsersFileIsWrittenInPlace) {
  ASSERT_EQ(put(Path, "the old text"), "");
  fs::permissions(Path, fs::perms(0666));
  fs::permissions(Folder, fs::perms(0777));
  EXPECT_TRUE(putWithoutPrivilege(Path, "new"));
  struct stat Status;
  ASSERT_EQ(stat(Path.c_str(), &Status), 0);
  EXPECT_EQ(Status.st_uid, geteuid());
  EXPECT_EQ(get(Path), "new");
  EXPECT_EQ(numFiles(), 1);
}

TEST_F(OutputFile, AFileInAClosedDirectoryIsWrittenInPlace) {
  ASSERT_EQ(put(Path, "the old text"), "");
  fs::permissions(Path, fs::perms(0666));
  fs::permissions(Folder, fs::perms(0555));
  EXPECT_TRUE(putWithoutPrivilege(Path, "new"));
  EXPECT_EQ(get(Path), "new");
  fs::permissions(Folder, fs::perms(0700));
}

TEST_F(OutputFile, AReadOnlyFileIsLeftAlone) {
  ASSERT_EQ(put(Path, "old"), "");
  fs::permissions(Path, fs::perms(0444));
  fs::permissions(Folder, fs::perms(0777));
  EXPECT_FALSE(putWithoutPrivilege(Path, "new"));
  EXPECT_EQ(get(Path), "old");
}

TEST_F(OutputFile, FollowsALinkToAMissingFile) {
  fs::create_symlink("target", Path);
  ASSERT_EQ(put(Path, "new"), "");
  EXPECT_TRUE(fs::is_symlink(Path));
  EXPECT_EQ(get(Folder + "/target"), "new");
}

TEST_F(OutputFile, AnErrorNamesTheCause) {
  EXPECT_EQ(put(Path + "/x", ""), "No such file or directory");
  EXPECT_EQ(put(Folder, ""), "Is a directory");
  fs::create_symlink("report", Path);
  EXPECT_EQ(put(Path, ""), "Too many levels of symbolic links");
}

TEST_F(OutputFile, AFailedWriteKeepsTheOldFileAndRaisesNoSignal) {
  ASSERT_EQ(put(Path, "old"), "");
  rlimit Usual;
  getrlimit(RLIMIT_FSIZE, &Usual);
  rlimit Small = {4, Usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &Small);
  std::string Message = put(Path, "too long");
  setrlimit(RLIMIT_FSIZE, &Usual);
  EXPECT_EQ(Message, "File too large");
  EXPECT_EQ(get(Path), "old");
  EXPECT_EQ(numFiles(), 1);
}

TEST_F(OutputFile, ANamedPipeIsWrittenInPlace) {
  ASSERT_EQ(mkfifo(Path.c_str(), 0600), 0);
  EXPECT_EQ(put(Path, "lost"), "Broken pipe");

  int Reader = open(Path.c_str(), O_RDONLY | O_NONBLOCK);
  EXPECT_EQ(put(Path, "new"), "");
  char Seen[8] = {};
  EXPECT_EQ(read(Reader, Seen, 7), 3);
  EXPECT_STREQ(Seen, "new");
  EXPECT_TRUE(fs::is_fifo(Path));
  close(Reader);
}

TEST_F(OutputFile, AClosedPipeRaisesNoSignal) {
  int Ends[2];
  ASSERT_EQ(pipe(Ends), 0);
  close(Ends[0]);
  EXPECT_EQ(put(pathOf(Ends[1]), "lost"), "Broken pipe");
  close(Ends[1]);
}

TEST_F(OutputFile, ARedirectedDescriptorKeepsWhatTheHostWrites) {
  int FD = open(Path.c_str(), O_WRONLY | O_CREAT, 0600);
  // This is how /dev/stdout leads to a descriptor.
  fs::create_symlink(pathOf(FD), Folder + "/stdout");
  EXPECT_EQ(write(FD, "before ", 7), 7);
  EXPECT_EQ(put(Folder + "/stdout", "report"), "");
  EXPECT_EQ(write(FD, " after", 6), 6);
  close(FD);
  EXPECT_EQ(get(Path), "before report after");
}
