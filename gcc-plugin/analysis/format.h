// SPDX-License-Identifier: GPL-3.0-or-later
// What `hlscc --analyze` leaves for `hlsprof advise --static`, in a section that is not loaded.
//
// It is text, so the linker can join the files' parts in any order. An entry is a line: a letter,
// some numbers, and perhaps a tab and a text. Each part starts with HLS_ANALYSIS_HEADER. A *value*
// is a number from 1, within one function, that stands for a pointer; 0 points nowhere. The text
// of a symbol is its name for the linker, or if it is static a unique one with an '@'.
#pragma once

#define HLS_ANALYSIS_SECTION ".hls.analysis"
#define HLS_ANALYSIS_HEADER "hls-analysis"
#define HLS_ANALYSIS_VERSION 1

enum hls_entry {
    HLS_ENTRY_GLOBAL = 'G',   // bytes, HLS scope or -1; symbol
    HLS_ENTRY_NAME = 'N',     // of the last global, in the source
    HLS_ENTRY_FUNCTION = 'F', // 1 if it runs without being called; symbol
    HLS_ENTRY_ALIAS = '=',    // another symbol of that function

    // The body of the last function.
    HLS_ENTRY_ADDRESS = 'A',   // value; the symbol that it points at
    HLS_ENTRY_LOCAL = 'L',     // value, which points at a local variable
    HLS_ENTRY_PARAMETER = 'P', // value, position from 1; 0 is the static chain
    HLS_ENTRY_FIELD = 'O',     // value, value that it is derived from, offset of the field
    HLS_ENTRY_COPY = 'U',      // value, value that it may equal
    HLS_ENTRY_LOAD = 'M',      // value, its address
    HLS_ENTRY_STORE = 'S',     // value, its address
    HLS_ENTRY_RETURN = 'R',    // value
    HLS_ENTRY_CALL = 'C',      // enum hls_call_field; FILE:LINE, unless in the C++ library
    HLS_ENTRY_ARGUMENT = 'a',  // enum hls_argument_field, of the last call
    HLS_ENTRY_ACCESS = 'X',    // enum hls_access_field
};

// A structure that is passed or returned by value is described by its address.
enum hls_call_field {
    HLS_CALL_RESULT,
    HLS_CALL_TARGET,
    HLS_CALL_LOOPS,
    HLS_CALL_CONDITIONS,
    HLS_CALL_FIELDS,
};

// Arguments and accesses both start with a value and how it moves.
enum hls_motion_field {
    HLS_MOTION_VALUE,
    HLS_MOTION_PATTERN,
    HLS_MOTION_PARAMETERS, // If the pattern holds only when some move, a bit for each position.
    HLS_MOTION_LOOP,       // The number of the innermost loop that moves the value, or 0.
    HLS_MOTION_DEPTH,      // Of that loop.
    HLS_MOTION_FIELDS,
};

enum hls_argument_field {
    HLS_ARGUMENT_POSITION = HLS_MOTION_FIELDS,
    HLS_ARGUMENT_FACTOR,    // If it is a known number, else 0...
    HLS_ARGUMENT_PARAMETER, // ...times the caller's parameter at this position, unless that is 0.
    HLS_ARGUMENT_FIELDS,
};

enum hls_access_field {
    HLS_ACCESS_WRITES = HLS_MOTION_FIELDS,
    HLS_ACCESS_CONDITIONS,
    HLS_ACCESS_EXPRESSION,
    HLS_ACCESS_FIELDS,
};

enum hls_pattern {
    HLS_PATTERN_STILL,
    HLS_PATTERN_SEQUENTIAL,
    HLS_PATTERN_STRIDED,
    HLS_PATTERN_RANDOM,
    HLS_PATTERNS,
};

// Later positions share the last bit.
#define HLS_PARAMETER_BIT(position) (1L << ((position) < 62 ? (position) : 62))
