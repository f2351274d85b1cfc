// SPDX-License-Identifier: GPL-3.0-or-later
// Feeds tokens to the C++ parser. It has read the whole file already, so nothing can be inserted.
// Instead the end of the pragma, which has five tokens at least, is overwritten and read again:
//
//     #pragma-hls-single ( table ) end-of-line    =>    end-of-line while ( condition )
//
// The parser's header is not installed. The structures below mirror the start of its own, which
// makes this the file most tied to a version of GCC.
#include "gcc-plugin/cxx/front-end.h"

extern const ggc_root_tab gt_ggc_r_gt_cp_parser_h[];

namespace hls::cxx {
namespace {

struct parser_token {
    unsigned char type;
    unsigned char keyword;
    unsigned char flags;
    unsigned char states;
    location_t location;
    tree value;
};

static_assert(RID_MAX <= UCHAR_MAX && CPP_PREPARSED_EXPR <= UCHAR_MAX);

struct lexer_start {
    void *buffer;
    parser_token *last_token;
    parser_token *next_token;
};

struct parser_start {
    lexer_start *lexer;
};

// The parser is a static variable, but the garbage collector's table has its address.
lexer_start *current_lexer() {
    for (const ggc_root_tab *root = gt_ggc_r_gt_cp_parser_h; root && root->base; root++)
        if (root->cb == gt_ggc_mx_cp_parser)
            return (*static_cast<parser_start **>(root->base))->lexer;
    return nullptr;
}

bool is_end_of_pragma(const parser_token *token) {
    return token[0].type == CPP_PRAGMA_EOL && token[0].keyword == RID_MAX &&
           (token[-1].type == CPP_CLOSE_PAREN || token[-2].type == CPP_CLOSE_PAREN ||
            token[-3].type == CPP_CLOSE_PAREN);
}

// These statements may begin by declaring a variable of their own.
bool opens_construct(const parser_token &token) {
    for (rid keyword : {RID_FOR, RID_WHILE, RID_DO, RID_IF, RID_SWITCH, RID_TRY})
        if (token.keyword == keyword)
            return true;
    return token.type == CPP_OPEN_BRACE;
}

const parser_token &first_of_statement(const parser_token *token) {
    while (token->type == CPP_PRAGMA)
        while (token++->type != CPP_PRAGMA_EOL) {
        }
    return *token;
}

} // namespace

void inject_loop(location_t location, tree condition) {
    lexer_start *lexer = current_lexer();
    if (!lexer || !is_end_of_pragma(lexer->next_token)) {
        error_at(location, "%<#pragma hls single%> does not work with the C++ parser of this GCC; "
                           "build HLS for a release that it was tested with");
        return;
    }
    parser_token *end = lexer->next_token;
    // Placed at the pragma, the loop would set off -Wmisleading-indentation.
    location_t next = end[1].location;
    note_statement(next, !opens_construct(first_of_statement(end + 1)));
    end[-4] = *end;
    end[-3] = {CPP_KEYWORD, RID_WHILE, 0, end->states, next, ridpointers[RID_WHILE]};
    end[-2] = {CPP_OPEN_PAREN, RID_MAX, 0, end->states, next, NULL_TREE};
    end[-1] = {CPP_PREPARSED_EXPR, RID_MAX, 0, end->states, next, condition};
    end[0] = {CPP_CLOSE_PAREN, RID_MAX, 0, end->states, next, NULL_TREE};
    lexer->next_token = end - 4;
}

} // namespace hls::cxx
