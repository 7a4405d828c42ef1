# Builds a Java program that times its own phases through JNI.
#
#   make PHASETIME=/opt/phasetime/share/phasetime/single
#   PHASETIME_OPTIONS=-time-phases java -Djava.library.path=. WordCount *.java

PHASETIME ?= ../../build/share/phasetime/single
JAVA_HOME ?= $(abspath $(dir $(realpath $(shell command -v javac)))..)
CFLAGS ?= -O2
CXXFLAGS ?= -O2

libphasetimejni.so: Binding.o phasetime.o
	$(CXX) $(LDFLAGS) -shared -o $@ $^

# This also writes the classes.
PhaseTime.h: PhaseTime.java WordCount.java
	javac -h . $^
	touch $@

Binding.o: Binding.c PhaseTime.h $(PHASETIME)/phasetime.h
	$(CC) $(CFLAGS) -fPIC -I$(PHASETIME) -I$(JAVA_HOME)/include \
	  -I$(JAVA_HOME)/include/linux -c $<

phasetime.o: $(PHASETIME)/phasetime.cpp
	$(CXX) -std=c++17 $(CXXFLAGS) -fPIC -c $<

.PHONY: clean
clean:
	rm -f *.so *.o *.class PhaseTime.h
