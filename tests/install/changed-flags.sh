#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# An object is compiled again when its flags change, and only then.
# shellcheck source=helpers.bash
source "$TESTS/install/helpers.bash"

# expect_compiled COUNT ARGUMENT...: make compiles that many files in the clone.
expect_compiled() {
    expect_status 0 make -C clone "${@:2}"
    expect_equal "$1 with ${*:2}" "$(grep -cE '^  (CC|CXX|AS) ' out || true) with ${*:2}"
}

clone_tree
unset WERROR CC CXX CPPFLAGS CFLAGS CXXFLAGS LDFLAGS
mkdir clone/new
echo 'int twice(int number) { return 2 * number; }' | tee clone/new/c.c >clone/new/cxx.cc
echo nop >clone/new/assembly.S
readonly -a objects=(build/obj/new/{c,cxx,assembly}.o)
expect_compiled 3 "${objects[@]}"
expect_compiled 0 "${objects[@]}"
for change in 1:CFLAGS=-Og 1:CXXFLAGS=-Og 3:LDFLAGS=-Wl,-rpath,\$\$ORIGIN \
    "3:CPPFLAGS=-DTEXT='\"a, #b\"'"; do
    expect_compiled "${change%%:*}" "${objects[@]}" "${change#*:}"
    expect_compiled 0 "${objects[@]}" "${change#*:}"
    expect_compiled "${change%%:*}" "${objects[@]}"
done
echo 'build/obj/new/c.o: MODULE_FLAGS = -DOWN' >clone/new/module.mk
expect_compiled 1 "${objects[@]}"

expect_compiled 2 "${objects[@]}" WERROR=1
expect_compiled 0 "${objects[@]}"
echo 'static int unused;' >>clone/new/c.c
expect_compiled 1 "${objects[@]}"
expect_error 'Werror=unused-variable' make -C clone "${objects[@]}" WERROR=1

# As under sudo, the flags of the build are gone when it is installed.
echo 'PRODUCTS += build/obj/new/cxx.o' >>clone/new/module.mk
expect_compiled 1 build/obj/new/cxx.o CXXFLAGS=-Og
expect_status 0 make -C clone --dry-run install
expect_no_match 'new/cxx.cc' out
expect_status 0 make -C clone --dry-run install CXXFLAGS=-O3
expect_match 'new/cxx.cc' out

# Every object of the product follows its flags.
expect_status 0 make -C clone --dry-run --always-make
grep -e ' -MMD ' out | grep -o '[^ ]*$' | sort >all
expect_status 0 make -C clone --dry-run CPPFLAGS=-DOTHER
grep -e ' -DOTHER .*-MMD ' out | grep -o '[^ ]*$' | sort | diff all -
