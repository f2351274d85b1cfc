#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A library with damage that the dynamic linker overlooks is refused by name.
# shellcheck source=../lib.sh
source "$TESTS/lib.sh"

echo 'static int number; int *address = &number;' |
    gcc -shared -fPIC -nostartfiles -x c - -Wl,-soname,libdamaged.so -o intact.so
cp intact.so libdamaged.so
build_main program -Wl,--no-as-needed,-rpath,"$PWD" libdamaged.so </dev/null

# damage TAG BYTE: changes that byte of a dynamic entry, which is a tag and a value of 8 bytes each.
damage() {
    local -i start line
    start=$(readelf --dynamic intact.so | awk '/^Dynamic section/ { print $5 }')
    line=$(readelf --dynamic intact.so | awk -v tag="($1)" '$2 == tag { print NR - 4 }')
    cp intact.so libdamaged.so
    printf '\x01' | dd of=libdamaged.so bs=1 seek=$((start + 16 * line + $2)) conv=notrunc status=none
    expect_error '^hlsrun: .*/libdamaged.so is damaged; build or copy it again$' hlsrun -n 2 ./program
}

hlsrun -n 2 ./program
damage RELA 2
damage STRSZ 12
