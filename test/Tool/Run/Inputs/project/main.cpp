#include "twice.h"

int main(int Argc, char **) { return other(twice(Argc)); }
