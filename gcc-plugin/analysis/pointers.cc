// SPDX-License-Identifier: GPL-3.0-or-later
// Describes where pointers come from and go, so that hlsprof can follow them across files. The
// fields of a structure are kept apart, and the elements of an array are not. A virtual table
// counts as a structure, with each method's index as its offset.
#include "gcc-plugin/analysis/analysis.h"

#include <toplev.h>

namespace hls::analysis {

void description::add(hls_entry kind, std::initializer_list<long> numbers,
                      const std::string &text) {
    entries += char(kind);
    for (long number : numbers)
        entries += ' ' + std::to_string(number);
    if (!text.empty())
        entries += '\t';
    for (char letter : text)
        entries += ISCNTRL(letter) ? '?' : letter;
    entries += '\n';
}

// As an `asm` at file scope, which is all that survives -flto.
void description::publish() const {
    std::string code = ".pushsection " HLS_ANALYSIS_SECTION ",\"\",@progbits\n"
                       ".ascii \"" HLS_ANALYSIS_HEADER " " +
                       std::to_string(HLS_ANALYSIS_VERSION) + "\\n";
    for (char letter : entries) {
        if (letter == '"' || letter == '\\' || letter == '\n')
            code += '\\';
        code += letter == '\n' ? 'n' : letter;
    }
    code += "\"\n.popsection";
    symtab->finalize_toplevel_asm(build_string(int(code.size()) + 1, code.c_str()));
}

std::string symbol_of(tree decl) {
    if (TREE_PUBLIC(decl)) {
        const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
        return name + (*name == '*');
    }
    static const std::string file =
        std::to_string(crc32_string(crc32_string(0, get_src_pwd()), main_input_filename));
    return std::to_string(DECL_UID(decl)) + '@' + file;
}

long position_of(tree parameter) {
    long position = 1;
    for (tree other = DECL_ARGUMENTS(cfun->decl); other; other = DECL_CHAIN(other), position++)
        if (other == parameter)
            return position;
    return 0;
}

long description::new_value() {
    return ++value_count;
}

long description::field_of(long value, long offset) {
    if (value == 0 || offset == 0)
        return value;
    long field = new_value();
    add(HLS_ENTRY_FIELD, {field, value, offset});
    return field;
}

long description::load(long address) {
    long value = new_value();
    add(HLS_ENTRY_LOAD, {value, address});
    return value;
}

static long number_or_zero(tree value) {
    return value && tree_fits_shwi_p(value) ? tree_to_shwi(value) : 0;
}

static long offset_of(tree field) {
    return number_or_zero(byte_position(field));
}

long description::address_of_declaration(tree decl) {
    long &value = values[decl];
    if (value)
        return value;
    value = new_value();
    bool is_parameter = TREE_CODE(decl) == PARM_DECL;
    if (is_global_var(decl) || TREE_CODE(decl) == FUNCTION_DECL)
        add(HLS_ENTRY_ADDRESS, {value}, symbol_of(decl));
    else if (is_parameter && AGGREGATE_TYPE_P(TREE_TYPE(decl)))
        add(HLS_ENTRY_PARAMETER, {value, position_of(decl)});
    else
        add(HLS_ENTRY_LOCAL, {value});
    if (is_parameter && POINTER_TYPE_P(TREE_TYPE(decl))) {
        long passed = new_value();
        add(HLS_ENTRY_PARAMETER, {passed, position_of(decl)});
        add(HLS_ENTRY_STORE, {passed, value});
    }
    return value;
}

long description::address_of(tree reference) {
    long offset = 0;
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0))
        if (TREE_CODE(reference) == COMPONENT_REF)
            offset += offset_of(TREE_OPERAND(reference, 1));
    if (TREE_CODE(reference) == MEM_REF)
        return field_of(value_of(TREE_OPERAND(reference, 0)), offset);
    bool is_object = VAR_OR_FUNCTION_DECL_P(reference) || TREE_CODE(reference) == PARM_DECL ||
                     TREE_CODE(reference) == RESULT_DECL;
    return is_object ? field_of(address_of_declaration(reference), offset) : 0;
}

long description::value_of_name(tree name) {
    tree variable = SSA_NAME_IS_DEFAULT_DEF(name) ? SSA_NAME_VAR(name) : NULL_TREE;
    // The room that a caller gives for the result. As for any result, the caller then copies.
    if (variable && TREE_CODE(variable) == RESULT_DECL)
        return address_of_declaration(variable);
    long &value = values[name];
    if (value == 0) {
        value = new_value();
        if (variable && TREE_CODE(variable) == PARM_DECL)
            add(HLS_ENTRY_PARAMETER, {value, position_of(variable)});
    }
    return value;
}

long description::value_of(tree pointer) {
    if (AGGREGATE_TYPE_P(TREE_TYPE(pointer)))
        return address_of(pointer);
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
        return 0;
    switch (TREE_CODE(pointer)) {
    case SSA_NAME:
        return value_of_name(pointer);
    case ADDR_EXPR:
        return address_of(TREE_OPERAND(pointer, 0));
    CASE_CONVERT:
    case POINTER_PLUS_EXPR:
        return value_of(TREE_OPERAND(pointer, 0));
    case OBJ_TYPE_REF:
        return load(field_of(load(value_of(OBJ_TYPE_REF_OBJECT(pointer))),
                             number_or_zero(OBJ_TYPE_REF_TOKEN(pointer))));
    default:
        return DECL_P(pointer) || REFERENCE_CLASS_P(pointer) ? load(address_of(pointer)) : 0;
    }
}

static void find_pointers(tree type, long offset, std::vector<long> &offsets) {
    if (POINTER_TYPE_P(type))
        offsets.push_back(offset);
    else if (TREE_CODE(type) == ARRAY_TYPE)
        find_pointers(TREE_TYPE(type), offset, offsets);
    else if (RECORD_OR_UNION_TYPE_P(type))
        for (tree field = TYPE_FIELDS(type); field; field = DECL_CHAIN(field))
            if (TREE_CODE(field) == FIELD_DECL)
                find_pointers(TREE_TYPE(field), offset + offset_of(field), offsets);
}

void description::copy_pointers(long to, long from, tree type) {
    std::vector<long> offsets;
    if (to && from)
        find_pointers(type, 0, offsets);
    for (long offset : offsets)
        add(HLS_ENTRY_STORE, {load(field_of(from, offset)), field_of(to, offset)});
}

void description::assign(tree target, long value) {
    tree type = TREE_TYPE(target);
    if (value == 0 || !(POINTER_TYPE_P(type) || AGGREGATE_TYPE_P(type)))
        return;
    if (AGGREGATE_TYPE_P(type))
        copy_pointers(address_of(target), value, type);
    else if (TREE_CODE(target) == SSA_NAME)
        add(HLS_ENTRY_COPY, {value_of(target), value});
    else
        add(HLS_ENTRY_STORE, {value, address_of(target)});
}

static long virtual_index_of(tree pointer) {
    STRIP_NOPS(pointer);
    tree target = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : pointer;
    return TREE_CODE(target) == FUNCTION_DECL ? number_or_zero(DECL_VINDEX(target)) : 0;
}

void description::initialize(long address, tree value) {
    if (TREE_CODE(value) != CONSTRUCTOR) {
        if (long pointer = POINTER_TYPE_P(TREE_TYPE(value)) ? value_of(value) : 0)
            add(HLS_ENTRY_STORE, {pointer, field_of(address, virtual_index_of(value))});
        return;
    }
    std::vector<long> offsets;
    find_pointers(TREE_TYPE(value), 0, offsets);
    for (unsigned index = 0; !offsets.empty() && index < CONSTRUCTOR_NELTS(value); index++) {
        const constructor_elt *part = CONSTRUCTOR_ELT(value, index);
        bool is_field = part->index && TREE_CODE(part->index) == FIELD_DECL;
        initialize(field_of(address, is_field ? offset_of(part->index) : 0), part->value);
    }
}

} // namespace hls::analysis
