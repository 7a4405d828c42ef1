int second(int X) { return X + 7; }
