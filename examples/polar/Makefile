# Needs an installed Kiln, whose kiln-ops is on PATH and which pkg-config can find.
CFLAGS ?= -O3 -march=native

polar: main.c polar.op lane.h
	kiln-ops polar .
	$(CC) -std=c11 $(CPPFLAGS) $(CFLAGS) -Ibuild/polar/include main.c -o $@ build/polar/libpolar_cpu.a \
	  $(LDFLAGS) $$(pkg-config --cflags --libs kiln-cpu)
