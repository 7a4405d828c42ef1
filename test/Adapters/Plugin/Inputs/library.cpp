// Has loops, recursion, inlining, exceptions and signatures that passes change.

struct Pair {
  int First, Second;
};

static __attribute__((noinline)) int byPointer(const Pair *P) {
  return P->First * P->Second;
}
static __attribute__((noinline)) int deadArgument(int Used, int) {
  return Used * Used + 3;
}
static int inlined(int X) { return X + 1; }

int odd(int N);
int even(int N) { return N ? odd(N - 1) + 2 : 1; }
int odd(int N) { return N ? even(N - 1) * 3 : 0; }

int loops(int *Data, int N) {
  int Sum = 0;
  for (int I = 0; I < 4; ++I)
    for (int J = 0; J < N; ++J)
      Sum += inlined(Data[J]) * I;
  for (int Unused = 0; Unused < N; ++Unused) {
  }
  Pair P{Sum, N};
  if (Sum < 0)
    throw Sum;
  return byPointer(&P) + deadArgument(Sum, N);
}
