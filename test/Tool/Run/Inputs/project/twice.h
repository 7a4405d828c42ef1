#pragma once

template <typename T> T twice(T Value) { return Value + Value; }

int other(int Value);
