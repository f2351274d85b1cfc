# SPDX-License-Identifier: GPL-3.0-or-later
# Debian's own MPI programs and libraries, unmodified, under hlsrun and under mpirun.

.PHONY: test-apps
test-apps: deps
	@build-aux/install-packages build-aux/packages/apps.txt
	@$(MAKE) -j$(JOBS) all
	@BUILD=$(BUILD) tests/run tests/debian-apps

tidy/tests/debian-apps/%: TIDY_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags hdf5-openmpi))
