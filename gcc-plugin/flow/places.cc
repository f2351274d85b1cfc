// SPDX-License-Identifier: GPL-3.0-or-later
// Finds the place that an expression names, looking through the temporaries that GCC has made.
#include "gcc-plugin/flow/flow.h"

#include <tree-dfa.h>

namespace hls::flow {
namespace {

constexpr int DEEPEST_NESTING = 16;

uint64_t number_in(poly_int64 value) {
    return value.is_constant() && value.coeffs[0] >= 0 ? value.coeffs[0] : UINT64_MAX;
}

place advance(place start, uint64_t offset, uint64_t size, bool is_vague) {
    if (!start || start.is_vague)
        return start;
    uint32_t &last = start.offsets[start.depth - 1];
    if (offset >= HLS_UNKNOWN_SIZE - last)
        return start.any_part();
    if (start.size != HLS_UNKNOWN_SIZE && offset < start.size)
        size = MIN(size, start.size - offset);
    last += offset;
    start.is_vague = is_vague;
    return start.with_size(size);
}

bool is_local(tree value) {
    return TREE_CODE(value) == SSA_NAME || (VAR_P(value) && !is_global_var(value));
}

// Nobody looks inside these but their library.
bool is_opaque(tree type) {
    tree name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(type));
    return FUNC_OR_METHOD_TYPE_P(type) ||
           (RECORD_OR_UNION_TYPE_P(type) &&
            (!COMPLETE_TYPE_P(type) || (name && id_equal(name, "_IO_FILE"))));
}

} // namespace

place place::with_size(uint64_t bytes) const {
    place result = *this;
    if (!is_element())
        result.size = MIN(bytes, HLS_UNKNOWN_SIZE);
    return result;
}

place place::pointee() const {
    if (is_element())
        return *this;
    if (depth == 0 || depth == HLS_DEEPEST_PLACE)
        return {};
    place result = with_size(HLS_UNKNOWN_SIZE);
    result.depth++;
    result.is_vague = false;
    return result;
}

place place::any_part() const {
    place result = *this;
    result.is_vague = is_vague ?: true;
    return result;
}

place place::any_element(uint64_t container_size) const {
    place result = pointee().with_size(container_size);
    if (result)
        result.is_vague = HLS_IN_LINKED_BLOCKS;
    return result;
}

// FNV-1a.
uint64_t symbol_from(const std::string &text) {
    uint64_t hash = 0xcbf29ce484222325;
    for (unsigned char letter : text)
        hash = (hash ^ letter) * 0x100000001b3;
    return hash | HLS_FIRST_GLOBAL;
}

uint64_t symbol_in_file(const std::string &text) {
    static const std::string file = [] {
        uint64_t exported = 0; // Two files may have one name.
        symtab_node *node;
        FOR_EACH_DEFINED_SYMBOL(node) {
            exported += TREE_PUBLIC(node->decl) ? symbol_of(node->decl) : 0;
        }
        return lbasename(main_input_filename) + std::to_string(exported);
    }();
    return symbol_from(file + " " + text);
}

uint64_t symbol_of(tree decl) {
    symtab_node *node = symtab_node::get(decl);
    if (node && node->alias && node->analyzed)
        decl = (node = node->ultimate_alias_target())->decl;
    if (!TREE_PUBLIC(decl))
        return symbol_in_file(name_of(decl) + (" " + std::to_string(node ? node->order : 0)));
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(decl));
    return !strcmp(name, "main") ? HLS_MAIN : symbol_from(name + (*name == '*'));
}

place place_named(uint64_t symbol) {
    return {{symbol, {}, HLS_UNKNOWN_SIZE, 1, false}, NULL_TREE};
}

place parameter(unsigned position) {
    return place_named(position);
}

resolver::resolver() {
    unsigned position = 0;
    for (tree each = DECL_ARGUMENTS(cfun->decl); each; each = DECL_CHAIN(each))
        symbols[each] = position++;
    if (cfun->static_chain_decl)
        symbols[cfun->static_chain_decl] = CHAIN_POSITION;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto each = gsi_start_bb(block); !gsi_end_p(each); gsi_next(&each))
            if (!is_gimple_debug(gsi_stmt(each)) && !gimple_clobber_p(gsi_stmt(each)))
                note_statement(gsi_stmt(each));
    }
}

void resolver::note_statement(gimple *statement) {
    tree target = gimple_get_lhs(statement);
    for (unsigned index = target ? 1 : 0; index < gimple_num_ops(statement); index++)
        if (tree operand = gimple_op(statement, index); operand && is_local(operand))
            uses[operand]++;
    if (!target)
        return;
    tree source = is_gimple_assign(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    if (source == target)
        advanced.insert(target);
    else if (is_local(target) && !definitions.emplace(target, statement).second)
        definitions[target] = nullptr;
    if (!source || TREE_CODE(target) != COMPONENT_REF)
        return;
    poly_int64 offset;
    tree holder = get_addr_base_and_unit_offset(target, &offset);
    if (holder && is_local(holder) && POINTER_TYPE_P(TREE_TYPE(target)))
        stored[holder].push_back(
            {TREE_OPERAND(target, 1), static_cast<unsigned>(number_in(offset)), source});
}

gimple *resolver::definition_of(tree value) const {
    auto found = definitions.find(value);
    return found == definitions.end() ? nullptr : found->second;
}

bool resolver::is_used_once(tree temporary) const {
    auto found = uses.find(temporary);
    return found != uses.end() && found->second == 1 &&
           (!VAR_P(temporary) || DECL_ARTIFICIAL(temporary));
}

const std::vector<stored_pointer> &resolver::pointers_in(tree value) {
    tree holder = TREE_CODE(value) == ADDR_EXPR ? TREE_OPERAND(value, 0) : value;
    gimple *copy = definition_of(holder);
    if (copy && gimple_assign_single_p(copy) && stored.count(gimple_assign_rhs1(copy)))
        holder = gimple_assign_rhs1(copy);
    return stored[holder];
}

place resolver::place_of_variable(tree decl) {
    bool is_global = VAR_P(decl) && is_global_var(decl);
    if (find_variable(decl) || (is_global && TREE_READONLY(decl)))
        return {};
    if (VAR_P(decl) && (DECL_ARTIFICIAL(decl) || !DECL_NAME(decl)) && !is_global) {
        // A nested function's frame, a variable-length array, or a Fortran function's result.
        gimple *definition = definition_of(decl);
        bool stands_for_variable =
            startswith(name_of(decl), "FRAME.") || startswith(name_of(decl), "__result") ||
            (definition && gimple_call_builtin_p(definition, BUILT_IN_ALLOCA_WITH_ALIGN));
        if (!stands_for_variable)
            return {};
    }
    auto [known, is_new] = symbols.emplace(decl, HLS_FIRST_LOCAL + symbols.size());
    if (is_new && is_global)
        known->second = symbol_of(decl);
    place result = place_named(known->second);
    result.root = decl;
    tree size = DECL_SIZE_UNIT(decl);
    return size && tree_fits_uhwi_p(size) ? result.with_size(tree_to_uhwi(size)) : result;
}

place resolver::place_of(tree reference) {
    if (VAR_P(reference) || TREE_CODE(reference) == PARM_DECL ||
        TREE_CODE(reference) == RESULT_DECL)
        return place_of_variable(reference);
    if (!handled_component_p(reference) && TREE_CODE(reference) != MEM_REF)
        return {};
    poly_int64 first_bit, bits, most_bits;
    bool is_reversed;
    tree base = get_ref_base_and_extent(reference, &first_bit, &bits, &most_bits, &is_reversed);
    place start = {};
    if (TREE_CODE(base) == MEM_REF)
        start = advance(pointee_of(TREE_OPERAND(base, 0)),
                        number_in(mem_ref_offset(base).force_shwi()), UINT64_MAX, false);
    else if (DECL_P(base))
        start = place_of(base);
    uint64_t first = number_in(first_bit), most = number_in(most_bits);
    uint64_t size = most == UINT64_MAX ? most : CEIL(first % BITS_PER_UNIT + most, BITS_PER_UNIT);
    return advance(start, first / BITS_PER_UNIT, size,
                   most == UINT64_MAX || most != number_in(bits));
}

place resolver::pointee_by_definition(gimple *definition) {
    if (is_gimple_call(definition))
        return result_of_library_call(*this, definition);
    if (!is_gimple_assign(definition))
        return {};
    tree source = gimple_assign_rhs1(definition);
    if (gimple_assign_single_p(definition) || gimple_assign_cast_p(definition))
        return pointee_of(source);
    if (gimple_assign_rhs_code(definition) != POINTER_PLUS_EXPR)
        return {};
    tree step = gimple_assign_rhs2(definition);
    return advance(pointee_of(source), tree_fits_uhwi_p(step) ? tree_to_uhwi(step) : UINT64_MAX,
                   UINT64_MAX, false);
}

place resolver::pointee_of(tree pointer) {
    tree type = TREE_TYPE(pointer);
    if (nesting == DEEPEST_NESTING || (POINTER_TYPE_P(type) && is_opaque(TREE_TYPE(type))))
        return {};
    nesting++;
    place result = {};
    if (TREE_CODE(pointer) == ADDR_EXPR) {
        // From an element, a pointer may go on to the whole array.
        tree object = TREE_OPERAND(pointer, 0), array = object;
        while (TREE_CODE(array) == ARRAY_REF)
            array = TREE_OPERAND(array, 0);
        result = place_of(array);
        if (array != object)
            result = result.any_part();
    } else if (gimple *definition = definition_of(pointer)) {
        result = pointee_by_definition(definition);
        if (advanced.count(pointer) || !POINTER_TYPE_P(type))
            result = result.any_part();
    }
    if (!result && POINTER_TYPE_P(type)) {
        result = place_of(pointer).pointee();
        if (advanced.count(pointer))
            result = result.any_part();
    }
    nesting--;
    return result;
}

} // namespace hls::flow
