// SPDX-License-Identifier: GPL-3.0-or-later
// Feeds tokens to the C parser, which takes them from the preprocessor one at a time.
#include "gcc-plugin/c-family/c-family.h"

// Exported by cc1, but declared in a header that is not installed.
extern "C" void _cpp_push_token_context(cpp_reader *, cpp_hashnode *, const cpp_token *, unsigned);

namespace hls {
namespace {

class token_list {
  public:
    explicit token_list(location_t location) : location(location) {
    }

    cpp_token &add(cpp_ttype type) {
        cpp_token &token = tokens.emplace_back();
        token.type = type;
        token.flags = NO_EXPAND;
        token.src_loc = location;
        return token;
    }

    void add_name(tree identifier) {
        cpp_identifier &name = add(CPP_NAME).val.node;
        name.node = name.spelling = CPP_HASHNODE(GCC_IDENT_TO_HT_IDENT(identifier));
    }

    void add_marker_call(unsigned number) {
        add_name(DECL_NAME(single_marker()));
        add(CPP_OPEN_PAREN);
        const char *digits = xstrdup(std::to_string(number).c_str());
        add(CPP_NUMBER).val.str = {static_cast<unsigned>(strlen(digits)),
                                   reinterpret_cast<const unsigned char *>(digits)};
        add(CPP_CLOSE_PAREN);
    }

    // They come before those that were injected earlier.
    void inject() const {
        // Never freed: the preprocessor does not say when it is done with them.
        auto *copy = new cpp_token[tokens.size()];
        std::copy(tokens.begin(), tokens.end(), copy);
        _cpp_push_token_context(parse_in, nullptr, copy, tokens.size());
    }

  private:
    location_t location;
    std::vector<cpp_token> tokens;
};

// Takes the token and puts it back, because cpp_peek_token of GCC 10 garbles a pragma.
cpp_token peek_token() {
    cpp_token next;
    location_t location;
    do
        next = *cpp_get_token_with_location(parse_in, &location);
    while (next.type == CPP_PADDING);
    next.src_loc = location;
    next.flags |= NO_EXPAND;
    token_list again(location);
    again.add(next.type) = next;
    again.inject();
    return next;
}

} // namespace

void inject_c_loop(location_t location, unsigned number) {
    cpp_token next = peek_token();
    // Those with lower numbers, such as OpenMP's, parse their own statement.
    if (C_PRAGMA_IS_A_STATEMENT && next.type == CPP_PRAGMA &&
        next.val.pragma >= PRAGMA_FIRST_EXTERNAL) {
        error_at(location, "before GCC 12, this pragma would apply only to the next pragma; put "
                           "braces around that and its statement");
        return;
    }
    note_statement(next.src_loc, false); // The parser itself refuses a declaration.
    // Placed at the pragma, the loop would set off -Wmisleading-indentation.
    token_list loop(expansion_point_location(next.src_loc));
    loop.add_name(get_identifier("while"));
    loop.add(CPP_OPEN_PAREN);
    loop.add_marker_call(number);
    loop.add(CPP_CLOSE_PAREN);
    loop.inject();
}

void inject_c_call(location_t location, unsigned number) {
    token_list statement(location);
    statement.add_marker_call(number);
    statement.add(CPP_SEMICOLON);
    statement.inject();
}

} // namespace hls
