int second(int);
int first(int X) { return second(X) * X; }
