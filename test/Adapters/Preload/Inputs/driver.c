// Usage: driver HOW INPUT OUTPUT LIBRARY...
//
// Loads each build of compiler.c privately, has it compile INPUT, and closes it.
// HOW is once, optimize (and emit nothing), threads or fork.

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*Compile)(const char *, const char *);
static const char *Input;

static void *compileAside(void *Unused) {
  Compile(Input, "/dev/null");
  return Unused;
}

static void compileOnThreads(void) {
  pthread_t Threads[3];
  for (int I = 0; I < 3; ++I)
    pthread_create(&Threads[I], NULL, compileAside, NULL);
  for (int I = 0; I < 3; ++I)
    pthread_join(Threads[I], NULL);
}

static void compileInWorker(void (*Exit)(int)) {
  if (fork() == 0) {
    compileAside(NULL);
    Exit(0);
  }
  wait(NULL);
}

int main(int Argc, char **Argv) {
  Input = Argv[2];
  for (int I = 4; I < Argc; ++I) {
    void *Library = dlopen(Argv[I], RTLD_NOW | RTLD_LOCAL);
    ((void (*)(void))dlsym(Library, "initialize"))();
    Compile = (void (*)(const char *, const char *))dlsym(Library, "compile");
    if (strcmp(Argv[1], "threads") == 0)
      compileOnThreads();
    if (strcmp(Argv[1], "fork") == 0) {
      Compile(Input, NULL);
      compileInWorker(exit);
      compileInWorker(_exit);
    }
    Compile(Input, strcmp(Argv[1], "optimize") == 0 ? NULL : Argv[3]);
    dlclose(Library);
  }
  // What was loaded privately must stay private.
  return dlsym(RTLD_DEFAULT, "LLVMContextCreate") != NULL;
}
