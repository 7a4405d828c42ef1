#include "twice.h"

int other(int Value) { return twice(Value); }
