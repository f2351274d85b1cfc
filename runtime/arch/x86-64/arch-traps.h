// SPDX-License-Identifier: LGPL-3.0-or-later
// Trap n jumps to hls_trap_targets[n], or if that is null calls hls_spring_trap(n).
#pragma once

#define HLS_TRAP_COUNT 4096
#define HLS_TRAP_SIZE 16

#ifndef __ASSEMBLER__
extern char hls_traps[HLS_TRAP_COUNT][HLS_TRAP_SIZE];
extern void *hls_trap_targets[HLS_TRAP_COUNT];
_Noreturn void hls_spring_trap(int number);
#endif
