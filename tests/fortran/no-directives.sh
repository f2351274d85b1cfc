#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# A file without directives gets the code, module and messages that it gets without the plugin.
# shellcheck source=helpers.bash
source "$TESTS/fortran/helpers.bash"

cat >plain.F90 <<'END'
module plain
    integer :: exported(100), x
    !GCC$ ATTRIBUTES DLLEXPORT :: exported
    common /block/ x
contains
    subroutine work
        exported = x ! !$hls node(x)
        stop '!$hls 0'
    end subroutine
end module
END
read -ra compiler < <(hlsfort --showme:command)
compile() {
    "${compiler[@]}" -O2 -g -c plain.F90 "$@" 2>messages
    cat messages
    # The name after a target that is not yet relocated may be that of any symbol.
    objdump --disassemble --reloc --section=.text plain.o | sed 's/ <[^>]*>$//'
    zcat <plain.mod
}
compile >without
compile -fplugin="$BUILD/lib/hls.so" >with
diff without with
expect_match _gfortran_stop_string with
