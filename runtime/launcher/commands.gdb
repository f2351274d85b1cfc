# SPDX-License-Identifier: LGPL-3.0-or-later
# What hlsrun --gdb tells gdb.

# hlsrun finds its options in the environment.
set exec-wrapper "$HLS_LAUNCHER"
set breakpoint pending on

# gdb takes a rank's copy of the program for a library, and would look for its globals in the
# original. Without the original's symbols it finds the rank's.
define hook-run
  with confirm off -- symbol-file
end
