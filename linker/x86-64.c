// SPDX-License-Identifier: GPL-3.0-or-later
// Relaxation. The compiler reaches an HLS variable with three instructions, called a site: the
// first puts the address of the variable's descriptor in %rax, and the other two call a stub that
// loads the descriptor's slot. In a linked file that call can become the load itself.
//
// No table of sites survives --gc-sections on every linker, so they are found by scanning. That
// needs no symbols and no disassembler: other bytes would have to spell the call's opcodes and
// then the exact distance to a stub, which is known by its code and its signature.
#include "linker/x86-64.h"

#include "linker/stub.h"
#include "runtime/abi.h"

#include <string.h>

#define LEA_RELATIVE "\x48\x8d\x05"          // lea  disp32(%rip), %rax
#define MOV_RELATIVE "\x48\x8b\x05"          // mov  disp32(%rip), %rax
#define MOV_SLOT "\x48\x8b\x00"              // mov  (%rax), %rax
#define SKIP_RED_ZONE "\x48\x8d\x64\x24\x80" // lea  -128(%rsp), %rsp
#define CALL "\xe8"                          // call disp32
#define RETURN "\xc2\x80\x00"                // ret  $128
#define NOP_7 "\x0f\x1f\x80\x00\x00\x00\x00"
#define NOP_10 "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00"

#define LENGTH(bytes) (sizeof(bytes) - 1)
#define MATCHES(code, bytes) (memcmp(code, bytes, LENGTH(bytes)) == 0)
#define WRITE(code, bytes) memcpy(code, bytes, LENGTH(bytes))

#define STUB MOV_SLOT RETURN HLS_STUB_SIGNATURE

enum {
    FIRST_LENGTH = LENGTH(LEA_RELATIVE) + sizeof(int32_t),
    CALL_LENGTH = LENGTH(SKIP_RED_ZONE CALL) + sizeof(int32_t),
};

_Static_assert(offsetof(struct hls_variable, address) == 0, "a descriptor starts with its slot");

// The descriptor is in this module.
//
//     lea  var.hls(%rip), %rax             mov  var.hls(%rip), %rax
//     lea  -128(%rsp), %rsp          =>    nop
//     call hls_get_addr
static void relax_direct(unsigned char *call) {
    WRITE(call - FIRST_LENGTH, MOV_RELATIVE);
    WRITE(call, NOP_10);
}

// The descriptor may be in another module. This is right whatever the linker has made of the
// first instruction.
//
//     mov  var.hls@GOTPCREL(%rip), %rax    mov  var.hls@GOTPCREL(%rip), %rax
//     lea  -128(%rsp), %rsp          =>    mov  (%rax), %rax
//     call hls_get_addr                    nop
static void relax_indirect(unsigned char *call) {
    WRITE(call, MOV_SLOT NOP_7);
}

static bool calls_stub(const unsigned char *code, size_t size, size_t call) {
    if (!MATCHES(code + call, SKIP_RED_ZONE CALL))
        return false;
    int32_t distance;
    memcpy(&distance, code + call + LENGTH(SKIP_RED_ZONE CALL), sizeof distance);
    size_t target = call + CALL_LENGTH + distance;
    return target < size && size - target >= LENGTH(STUB) && MATCHES(code + target, STUB);
}

size_t relax_sites(unsigned char *code, size_t size) {
    size_t sites = 0;
    for (size_t call = FIRST_LENGTH; call + CALL_LENGTH <= size; call++) {
        if (!calls_stub(code, size, call))
            continue;
        if (MATCHES(code + call - FIRST_LENGTH, LEA_RELATIVE))
            relax_direct(code + call);
        else
            relax_indirect(code + call);
        sites++;
    }
    return sites;
}
