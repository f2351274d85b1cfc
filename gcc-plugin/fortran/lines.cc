// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the directives among the lines that gfortran has loaded, and adds lines to them.
// gfortran installs no headers, so the little that is needed of its scanner is declared here.
#include "gcc-plugin/fortran/fortran.h"

#include <diagnostic.h>
#include <options.h>

// gfc_linebuf
struct hls::fortran::line {
    location_t location;
    void *file;
    line *next;
    int is_truncated;
    bool has_debug_information;
    uint32_t text[1]; // Ends with a zero.
};

struct locus {
    uint32_t *character;
    hls::fortran::line *line;
};

enum gfc_source_form {
    FORM_FREE,
    FORM_FIXED
};

#pragma GCC visibility push(default)
extern locus gfc_current_locus;
extern gfc_source_form gfc_current_form;
#pragma GCC visibility pop

namespace hls::fortran {
namespace {

const std::string sentinel = "!$hls";
constexpr size_t npos = std::string::npos;

bool is_fixed_form() {
    return gfc_current_form == FORM_FIXED;
}

std::string text_of(const line *source) {
    std::string text;
    for (const uint32_t *character = source->text; *character; character++)
        text += ISSPACE(*character) ? ' ' : static_cast<char>(TOLOWER(*character));
    if (is_fixed_form() && (text[0] == 'c' || text[0] == '*'))
        text[0] = '!';
    return text;
}

// The index of the first character that is no blank, or npos for an empty line.
size_t indentation(const std::string &text) {
    return text.find_first_not_of(' ');
}

bool is_comment(const std::string &text) {
    size_t start = indentation(text);
    // In the sixth column of fixed form any character continues a statement.
    return start == npos || (text[start] == '!' && !(is_fixed_form() && start == 5));
}

bool is_directive(const std::string &text) {
    return is_comment(text) && text.find(sentinel) == indentation(text) &&
           indentation(text) != npos;
}

// gfortran cuts comments at the line length too, and says nothing.
void check_length(const line *source, const std::string &text) {
    if (is_fixed_form() || flag_free_line_length == 0 ||
        text.size() < static_cast<size_t>(flag_free_line_length) ||
        text.find('!', indentation(text) + 1) != npos)
        return;
    expanded_location place = expand_location(source->location);
    auto whole = location_get_source_line(place.file, place.line);
    for (size_t column = text.size(); column < whole.length(); column++) {
        if (!ISSPACE(whole[column])) {
            error_at(source->location,
                     "this %<!$hls%> line is longer than %d characters; continue it with %<&%>",
                     flag_free_line_length);
            return;
        }
    }
}

// What one line adds to a directive.
struct piece {
    std::string text;
    bool continues;     // The line before.
    bool is_unfinished; // Ends with an ampersand.
};

piece free_piece(std::string text, bool continues) {
    text = text.substr(0, text.find('!'));
    text.erase(text.find_last_not_of(' ') + 1);
    bool is_unfinished = !text.empty() && text.back() == '&';
    if (is_unfinished)
        text.pop_back();
    if (size_t start = indentation(text); continues && start != npos && text[start] == '&')
        text.erase(0, start + 1);
    return {text, continues, is_unfinished};
}

piece fixed_piece(std::string text) {
    bool continues = !text.empty() && text[0] != ' ' && text[0] != '0';
    text.erase(0, 1);
    text = text.substr(0, text.find('!'));
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    return {text, continues, false};
}

line *add_line(line *previous, const std::string &text) {
    // gfortran frees it.
    auto *added = static_cast<line *>(xcalloc(1, sizeof(line) + text.size() * sizeof(uint32_t)));
    added->location = previous->location;
    added->file = previous->file;
    added->next = previous->next;
    std::copy(text.begin(), text.end(), added->text);
    return previous->next = added;
}

} // namespace

std::vector<directive_text> read_directives() {
    std::vector<directive_text> found;
    bool may_continue = false; // Only comments have followed the last directive.
    bool must_continue = false;
    auto finish = [&] {
        if (must_continue) {
            error_at(found.back().last->location,
                     "this directive ends with %<&%>, so the next line must start with %<!$hls%>");
            found.pop_back();
        }
        may_continue = must_continue = false;
    };
    for (line *source = gfc_current_locus.line; source; source = source->next) {
        std::string text = text_of(source);
        if (!is_comment(text))
            finish();
        if (!is_directive(text))
            continue;
        check_length(source, text);
        text.erase(0, indentation(text) + sentinel.size());
        piece next = is_fixed_form() ? fixed_piece(text) : free_piece(text, must_continue);
        if (next.continues && !may_continue) {
            error_at(source->location, "this line continues no directive; leave a blank after "
                                       "%<!$hls%> to start one");
            continue;
        }
        if (!next.continues)
            found.push_back({source->location, "", source});
        found.back().text += next.text;
        found.back().last = source;
        may_continue = true;
        must_continue = next.is_unfinished;
    }
    finish();
    return found;
}

// These suit both forms. Lines are cut only as they are loaded, so any length will do.
line *add_statement(line *previous, const std::string &statement) {
    return add_line(previous, "      " + statement);
}

line *add_attributes(line *previous, const std::string &attributes, const std::string &name) {
    return add_line(previous, "!GCC$ ATTRIBUTES " + attributes + " :: " + name);
}

} // namespace hls::fortran
