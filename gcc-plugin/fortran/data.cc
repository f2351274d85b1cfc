// SPDX-License-Identifier: GPL-3.0-or-later
// A variable's scope must reach every file that uses its module, under whatever name. Of all that
// a .mod file holds, only the !GCC$ attributes can be set without changing the variable. So each
// scope is spelt as a set of them that no program has, as it holds two calling conventions:
//
//     !$hls node(table)    =>    !GCC$ ATTRIBUTES stdcall, cdecl :: table
//
// The plugin takes them off again as gfortran hands them to the middle end.
#include "gcc-plugin/fortran/fortran.h"
#include "gcc-plugin/plugin.h"
#include "gcc-plugin/shapes.h"

#include <attribs.h>
#include <target.h>

#pragma GCC visibility push(default)
tree gfc_get_char_type(int kind);
#pragma GCC visibility pop

namespace hls::fortran {
namespace {

// Bit i of a code stands for attribute i.
const char *const attribute_names[] = {"stdcall", "cdecl", "fastcall", "dllimport", "dllexport"};
constexpr unsigned conventions[] = {0b011, 0b101, 0b110, 0b111};
static_assert(HLS_SCOPE_COUNT <= 4 * ARRAY_SIZE(conventions));

unsigned code_of(unsigned scope) {
    return conventions[scope % 4] | scope / 4 << 3;
}

struct request {
    std::string name;
    directive source;
};

struct marked_variable {
    tree decl;
    tree size;
    unsigned scope;
    bool is_claimed; // By a directive of this file.
};

std::vector<request> requests;
std::vector<marked_variable> marked;
void (*target_insert_attributes)(tree, tree *);

void take_attributes(tree decl, tree *attributes) {
    unsigned code = 0;
    for (unsigned bit = 0; bit < ARRAY_SIZE(attribute_names); bit++)
        if (lookup_attribute(attribute_names[bit], *attributes))
            code |= 1U << bit;
    if (popcount_hwi(code & 0b111) >= 2) {
        // GCC 14 goes on to give the same list to the length of a string.
        *attributes = copy_list(*attributes);
        for (const char *name : attribute_names)
            *attributes = remove_attribute(name, *attributes);
        unsigned scope = 0;
        while (scope < HLS_SCOPE_COUNT - 1 && code_of(scope) != code)
            scope++;
        marked.push_back({keep(decl), keep(DECL_SIZE_UNIT(decl)), scope, false});
        // gfortran would make a large local static even without SAVE, and yet have every rank
        // initialise it on entry. So it must look small until the parser is done.
        if (VAR_P(decl) && current_function_decl && DECL_SIZE_UNIT(decl))
            DECL_SIZE_UNIT(decl) = size_one_node;
    }
    target_insert_attributes(decl, attributes);
}

// Without the range that GCC may have attached, with which it would compare as any number.
location_t start_of(const marked_variable &item) {
    return LOCATION_LOCUS(DECL_SOURCE_LOCATION(item.decl));
}

// The last one of that name that is declared before the directive. Locations grow in the order in
// which lines were loaded, through included files too.
marked_variable *find_declaration(const request &item) {
    marked_variable *nearest = nullptr;
    for (marked_variable &other : marked) {
        location_t location = start_of(other);
        if (id_equal(DECL_NAME(other.decl), item.name.c_str()) && location < item.source.location &&
            !DECL_EXTERNAL(other.decl) && (!nearest || location > start_of(*nearest)))
            nearest = &other;
    }
    return nearest;
}

tree without_descriptor(tree type) {
    return element_of_descriptor(type) ?: type;
}

// Its dynamic type is the address of a table of which each rank has a copy.
bool is_polymorphic(tree type, std::set<tree> &seen) {
    type = without_descriptor(type);
    if (!seen.insert(type).second)
        return false;
    if (POINTER_TYPE_P(type) || TREE_CODE(type) == ARRAY_TYPE)
        return is_polymorphic(TREE_TYPE(type), seen);
    if (!RECORD_OR_UNION_TYPE_P(type))
        return false;
    for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
        if ((DECL_NAME(field) && id_equal(DECL_NAME(field), "_vptr")) ||
            is_polymorphic(TREE_TYPE(field), seen))
            return true;
    return false;
}

bool is_character(tree type) {
    return TYPE_MAIN_VARIANT(type) == TYPE_MAIN_VARIANT(gfc_get_char_type(1)) ||
           TYPE_MAIN_VARIANT(type) == TYPE_MAIN_VARIANT(gfc_get_char_type(4));
}

// The length is then a variable of its own, which would stay private. Such a pointer or allocatable
// leads to a string of no constant size, or from GCC 15 on to a bare character.
bool has_deferred_length(tree decl) {
    tree type = without_descriptor(TREE_TYPE(decl));
    if (type == TREE_TYPE(decl) && !POINTER_TYPE_P(type))
        return false;
    while (POINTER_TYPE_P(type) || (TREE_CODE(type) == ARRAY_TYPE && !TYPE_STRING_FLAG(type)))
        type = TREE_TYPE(type);
    return TREE_CODE(type) == ARRAY_TYPE ? !tree_fits_uhwi_p(TYPE_SIZE_UNIT(type))
                                         : is_character(type);
}

const char *obstacle(tree decl) {
    std::set<tree> seen;
    if (!VAR_P(decl) || TREE_READONLY(decl) || DECL_HAS_VALUE_EXPR_P(decl))
        return "it is not a variable with storage of its own";
    if (!is_global_var(decl))
        return "it needs the SAVE attribute";
    if (is_polymorphic(TREE_TYPE(decl), seen))
        return "it is polymorphic or has a polymorphic component; use TYPE instead of CLASS";
    if (has_deferred_length(decl))
        return "its length is deferred; make it a component of a derived type";
    return nullptr;
}

void declare(location_t location, tree decl, unsigned scope, unsigned flags) {
    if (const char *reason = obstacle(decl))
        error_at(location, "%qD cannot be an HLS variable: %s", decl, reason);
    else
        declare_scope(location, decl, scope, flags);
}

} // namespace

void watch_declarations() {
    target_insert_attributes = targetm.insert_attributes;
    targetm.insert_attributes = take_attributes;
}

void mark_variable(directive *scope, const std::string &name) {
    std::string attributes;
    for (unsigned bit = 0; bit < ARRAY_SIZE(attribute_names); bit++)
        if (code_of(scope->scope) >> bit & 1)
            attributes += (attributes.empty() ? "" : ", ") + std::string(attribute_names[bit]);
    scope->last = add_attributes(scope->last, attributes, name);
    requests.push_back({name, *scope});
}

void declare_variables() {
    for (const marked_variable &item : marked)
        if (item.size)
            DECL_SIZE_UNIT(item.decl) = item.size;
    for (const request &item : requests) {
        const directive &source = item.source;
        marked_variable *found = find_declaration(item);
        if (found && !found->is_claimed) {
            found->is_claimed = true;
            declare(source.location, found->decl, source.scope, source.flags);
            continue;
        }
        auto_diagnostic_group group;
        error_at(source.location,
                 "%qs cannot be an HLS variable: it must be a variable that this program unit "
                 "declares above, uses, and names in no other scope directive",
                 item.name.c_str());
        inform(source.location, "dummy arguments, constants and variables in EQUIVALENCE do not "
                                "qualify; for one in COMMON, name its block");
    }
    // The rest come from modules of other files.
    for (const marked_variable &item : marked)
        if (!item.is_claimed && VAR_P(item.decl) && DECL_EXTERNAL(item.decl))
            declare_scope(DECL_SOURCE_LOCATION(item.decl), item.decl, item.scope, 0);
}

} // namespace hls::fortran
