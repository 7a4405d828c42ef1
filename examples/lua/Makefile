# Builds timed-lua with the two-file build: no CMake, and no LLVM.
#
#   make PHASETIME=/opt/phasetime/share/phasetime/single
#   ./timed-lua -time-phases main.lua

PHASETIME ?= ../../build/share/phasetime/single
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)
LUA_LIBS ?= $(shell pkg-config --libs lua5.4)
CFLAGS ?= -O2
CXXFLAGS ?= -O2

timed-lua: TimedLua.o phasetime.o
	$(CXX) $(LDFLAGS) -o $@ $^ $(LUA_LIBS)

TimedLua.o: TimedLua.c $(PHASETIME)/phasetime.h
	$(CC) $(CFLAGS) -I$(PHASETIME) $(LUA_CFLAGS) -c $<

phasetime.o: $(PHASETIME)/phasetime.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) -c $<

.PHONY: clean
clean:
	rm -f timed-lua *.o
