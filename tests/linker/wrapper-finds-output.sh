#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The wrapper relaxes what was linked, however the command names it, and nothing else.
# shellcheck source=helpers.bash
source "$TESTS/linker/helpers.bash"

hlscc -c "$HERE/sites-main.c" "$HERE/sites.S"
objects=(sites-main.o sites.o)

hlscc "${objects[@]}"
hlscc "${objects[@]}" -ojoined
hlscc "${objects[@]}" --output=long
hlscc "${objects[@]}" -o first -o 'odd "name" \ -static'
hlscc "${objects[@]}" -o -dash
echo "${objects[*]} -o 'from a file'" >arguments
hlscc @arguments
hlscc sites.o -x c - -o piped <"$HERE/sites-main.c"
for file in a.out joined long 'odd "name" \ -static' -dash 'from a file' piped; do
    expect_relaxed "./$file"
done

hlscc --no-relax "${objects[@]}" -o unrelaxed
expect_unrelaxed unrelaxed
hlscc -r "${objects[@]}" -o partial.o
nm --undefined-only partial.o >undefined
expect_match hls_get_addr undefined

# None of these links a file, so none may warn of unused libraries or touch an old a.out.
echo old >a.out
echo 'int declared;' >header.h
for option in -c -S -E -M -MM -fsyntax-only; do
    expect_status 0 hlscc "$option" "$HERE/sites-main.c"
    expect_no_output cat err
done
hlscc header.h
hlscc "${objects[@]}" -o /dev/null
hlscc "${objects[@]}" -Wl,--version
hlscc -v
hlsfort -v
read -ra compiler < <(hlscc --showme:command)
expect_equal "$("${compiler[@]}" -dumpversion)" "$(hlscc -dumpversion)"
expect_error 'no input files' hlscc
expect_error 'undefined reference' hlscc sites-main.o -o incomplete
expect_equal old "$(<a.out)"
