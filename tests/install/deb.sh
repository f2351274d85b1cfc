#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The Debian package asks for the right GCC, hides our libmpi, and works once it is unpacked.
# shellcheck source=helpers.bash
source "$TESTS/install/helpers.bash"

command -v dh >/dev/null || skip "debhelper is not installed"
[[ $(plugin_compiler) == gcc ]] || skip "the plugin is not built for the system's GCC"

clone_tree
make -C clone deb NO_DEPS=1 >log
dpkg-deb --raw-extract clone/build/hls_*.deb root
rm -rf clone

gcc=$(dpkg-query --search "$(realpath /usr/bin/gcc)" | cut -d: -f1)
sed -n 's/^Depends: //p' root/DEBIAN/control | sed 's/, /\n/g' >depends
grep -qxF "$gcc (= $(dpkg-query --show --showformat='${Version}' "$gcc"))" depends ||
    fail "any $gcc will do: $(cat depends)"
expect_match '^libhwloc[0-9]+ ' depends
expect_match '^libopenmpi[0-9]' depends
expect_no_match '^hls' depends
expect_equal libhls "$(cut -d' ' -f1 root/DEBIAN/shlibs)"
expect_no_output find root -name 'libmpi*' ! -path 'root/usr/lib/hls/*' -o -name 'ld.so.conf*'
expect_status 1 grep --recursive --files-with-matches -F -e "$SOURCE/" -e "$PWD/" root
expect_match '^prefix=/usr$' root/usr/lib/pkgconfig/hls.pc
expect_match '^License: LGPL-3\+' root/usr/share/doc/hls/copyright
expect_match 'Upgrade steps' <(zcat root/usr/share/doc/hls/changelog.gz)
for command in root/usr/bin/hls*; do
    expect_match SYNOPSIS <(zcat "root/usr/share/man/man1/${command##*/}.1.gz")
done

PATH=$PWD/root/usr/bin:/usr/bin:/bin
expect_readme_example 1 "$PWD/root/usr"
expect_readme_advice
