#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Where sharing is not safe or not possible, the program runs on, and one line says why.
# shellcheck source=helpers.bash
source "$TESTS/share/helpers.bash"
need_sharing

# expect_reason REGEX COMMAND...
expect_reason() {
    expect_status 0 "${@:2}"
    expect_match "^hlsshare: .*$1" err
    expect_equal 1 "$(sort -u err | wc -l)"
}

# The last `pause` gives the line as long as it takes to come.
expect_pause_reason() {
    start_steps "${@:2}"
    await grep -qE "^hlsshare: .*$1" err
    finish_steps
    expect_equal 1 "$(wc -l <err)"
}

build_plain steps
expect_pause_reason 'direct open for direct I/O' direct fail pause close await
expect_status 0 timeout 60 hlsshare ./steps direct fail timeout
expect_pause_reason 'half of the mappings' mappings fail pause
expect_pause_reason 'they are locked' lock fail pause
expect_pause_reason '/mem open, which may write' memory fail pause close await
UCX_IB_REG_METHODS=odp expect_pause_reason 'on-demand paging' fail pause
if ./steps userfaultfd; then
    expect_pause_reason 'userfaultfd. open, which may write' userfaultfd fail pause close await
fi
if (need_io_uring) &>/dev/null; then
    expect_pause_reason '(they are pinned for a device|io_uring)' pin pause
fi
(
    ulimit -n 36
    expect_pause_reason 'the pool cannot grow: Too many open files' share many pause
)
build_plain steps -DOWN_CALLS
expect_pause_reason 'system calls without the C library' fail pause
build_plain steps

PMI_RANK=0 expect_reason 'does not say which ranks' hlsshare ./steps fail
echo '#include <unistd.h>
int main(int count, char **words) { while (count > 1 && access(words[1], F_OK)) usleep(5000); }' >static.c
gcc -static static.c -o static
if mpirun_takes_several_programs; then
    expect_reason 'until all ranks of this node' \
        openmpi_run -n 1 hlsshare ./steps fail fail fail fail : -n 1 ./steps
    # Such a rank would write to the others while they merge.
    expect_reason 'until all ranks of this node' openmpi_run -n 1 hlsshare ./static over : \
        -n 1 hlsshare sh -c './steps fail fail fail fail; touch over'
fi
hlsshare ./static 2>&1 | cat >err
expect_match 'the program is static' err
