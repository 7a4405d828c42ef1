// RUN: echo 'int answer(void) { return 42; }' | %{cc} -xc -shared -fPIC - -o %t.so
// RUN: %{emit-ir} %s -o %t.bc
// RUN: phasetime-jit -dlopen=%t.so %t.bc

int answer(void);
int main(void) { return answer() != 42; }
