// SPDX-License-Identifier: GPL-3.0-or-later
// Feeds tokens to the C parser, which takes them from the preprocessor one at a time.
#include "gcc-plugin/c-family/c-family.h"

// Exported by cc1, but declared in a header that is not installed.
extern "C" void _cpp_push_token_context(cpp_reader *, cpp_hashnode *, const cpp_token *, unsigned);

namespace hls {

static location_t next_location() {
    const cpp_token *next = cpp_peek_token(parse_in, 0);
    for (int index = 1; next->type == CPP_PADDING; index++)
        next = cpp_peek_token(parse_in, index);
    return next->src_loc;
}

void inject_c_loop(tree marker, unsigned number) {
    const cpp_ttype types[] = {CPP_NAME,   CPP_OPEN_PAREN,  CPP_NAME,       CPP_OPEN_PAREN,
                               CPP_NUMBER, CPP_CLOSE_PAREN, CPP_CLOSE_PAREN};
    // Never freed: the preprocessor does not say when it is done with them.
    auto *tokens = new cpp_token[ARRAY_SIZE(types)]();
    // Placed at the pragma, the loop would set off -Wmisleading-indentation.
    location_t location = next_location();
    for (size_t index = 0; index < ARRAY_SIZE(types); index++) {
        tokens[index].type = types[index];
        tokens[index].flags = NO_EXPAND;
        tokens[index].src_loc = location;
    }
    auto name = [](cpp_token &token, tree identifier) {
        token.val.node.node = CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(identifier));
        token.val.node.spelling = token.val.node.node;
    };
    name(tokens[0], get_identifier("while"));
    name(tokens[2], DECL_NAME(marker));
    const char *digits = xstrdup(std::to_string(number).c_str());
    tokens[4].val.str.text = reinterpret_cast<const unsigned char *>(digits);
    tokens[4].val.str.len = strlen(digits);
    _cpp_push_token_context(parse_in, nullptr, tokens, ARRAY_SIZE(types));
}

} // namespace hls
