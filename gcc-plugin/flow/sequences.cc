// SPDX-License-Identifier: GPL-3.0-or-later
// Tells the runtime of each call that uses a sequence, such as a file or the random numbers.
#include "gcc-plugin/flow/flow.h"

#include <attribs.h>
#include <cfganal.h>
#include <tree-cfg.h>
#include <tree-dfa.h>

namespace hls::flow {
namespace {

// Where a function has its handle, if not in an argument.
enum {
    RESULT = -1,
    LAST = -2,
    NOWHERE = -3,
    SPECIFIER = -4
};

struct user {
    hls_sequence kind;
    hls_use use;
    int handle;
    const char *names; // Between blanks.
};

const user users[] = {
    {HLS_SEQUENCE_STREAM, HLS_USE_ADVANCE, 0,
     " fscanf vfscanf fgetc getc fgetc_unlocked getc_unlocked getw fwscanf fgetwc getwc "},
    {HLS_SEQUENCE_STREAM, HLS_USE_ADVANCE, LAST,
     " fread fread_unlocked fgets fgets_unlocked fgetws getline getdelim "},
    {HLS_SEQUENCE_STREAM, HLS_USE_SET, 0, " fseek fseeko fseeko64 fsetpos rewind "},
    {HLS_SEQUENCE_STREAM, HLS_USE_OPEN, RESULT, " fopen fopen64 freopen fdopen tmpfile "},
    {HLS_SEQUENCE_STREAM, HLS_USE_CLOSE, 0, " fclose "},
    {HLS_SEQUENCE_DESCRIPTOR, HLS_USE_ADVANCE, 0, " read readv "},
    {HLS_SEQUENCE_DESCRIPTOR, HLS_USE_SET, 0, " lseek lseek64 "},
    {HLS_SEQUENCE_DESCRIPTOR, HLS_USE_OPEN, RESULT, " open open64 openat "},
    {HLS_SEQUENCE_DESCRIPTOR, HLS_USE_CLOSE, 0, " close "},
    {HLS_SEQUENCE_RAND, HLS_USE_ADVANCE, NOWHERE, " rand random "},
    {HLS_SEQUENCE_RAND, HLS_USE_SET, NOWHERE, " srand srandom initstate setstate "},
    {HLS_SEQUENCE_RAND48, HLS_USE_ADVANCE, NOWHERE, " drand48 lrand48 mrand48 "},
    {HLS_SEQUENCE_RAND48, HLS_USE_SET, NOWHERE, " srand48 seed48 lcong48 "},
    {HLS_SEQUENCE_UNIT, HLS_USE_ADVANCE, SPECIFIER, " _gfortran_st_read _gfortran_st_backspace "},
    {HLS_SEQUENCE_UNIT, HLS_USE_SET, SPECIFIER, " _gfortran_st_rewind "},
    {HLS_SEQUENCE_UNIT, HLS_USE_OPEN, SPECIFIER, " _gfortran_st_open "},
    {HLS_SEQUENCE_UNIT, HLS_USE_CLOSE, SPECIFIER, " _gfortran_st_close "},
    {HLS_SEQUENCE_RANDOM_NUMBER, HLS_USE_ADVANCE, NOWHERE,
     " _gfortran_random_r4 _gfortran_random_r8 _gfortran_random_r10 _gfortran_random_r16"
     " _gfortran_arandom_r4 _gfortran_arandom_r8 _gfortran_arandom_r10 _gfortran_arandom_r16 "},
    {HLS_SEQUENCE_RANDOM_NUMBER, HLS_USE_SET, NOWHERE,
     " _gfortran_random_seed_i4 _gfortran_random_seed_i8 _gfortran_random_init "},
    {HLS_SEQUENCE_FORTRAN_RAND, HLS_USE_ADVANCE, NOWHERE, " _gfortran_rand _gfortran_irand "},
    {HLS_SEQUENCE_FORTRAN_RAND, HLS_USE_SET, NOWHERE, " _gfortran_srand "},
    {HLS_SEQUENCE_LISTING, HLS_USE_ADVANCE, 0, " readdir readdir64 "},
    {HLS_SEQUENCE_LISTING, HLS_USE_SET, 0, " rewinddir seekdir "},
    {HLS_SEQUENCE_LISTING, HLS_USE_OPEN, RESULT, " opendir fdopendir "},
    {HLS_SEQUENCE_LISTING, HLS_USE_CLOSE, 0, " closedir "},
    {HLS_SEQUENCE_ENVIRONMENT, HLS_USE_LOOK, 0, " getenv secure_getenv "},
    {HLS_SEQUENCE_ENVIRONMENT, HLS_USE_SET, 0, " setenv putenv unsetenv "},
    {HLS_SEQUENCE_TOKENS, HLS_USE_SET, NOWHERE, " strtok "},
    {HLS_SEQUENCE_HASH_TABLE, HLS_USE_ADVANCE, NOWHERE, " hsearch "},
    {HLS_SEQUENCE_HASH_TABLE, HLS_USE_SET, NOWHERE, " hcreate "},
    {HLS_SEQUENCE_DIRECTORY, HLS_USE_SET, NOWHERE,
     " chdir fchdir _gfortran_chdir_i4 _gfortran_chdir_i8 _gfortran_chdir_i4_sub"
     " _gfortran_chdir_i8_sub "},
    {HLS_SEQUENCE_LOCALE, HLS_USE_SET, NOWHERE, " setlocale uselocale "},
    {HLS_SEQUENCE_OPTIONS, HLS_USE_ADVANCE, NOWHERE, " getopt getopt_long getopt_long_only "},
    {HLS_SEQUENCE_NUMBER, HLS_USE_ADVANCE, 0, " pread pread64 preadv pwrite pwrite64 pwritev "},
    {HLS_SEQUENCE_NUMBER, HLS_USE_ADVANCE, 4, " mmap mmap64 "},
    // Signal handlers call these, and must not take the runtime's lock without need.
    {HLS_SEQUENCE_SHARED_NUMBER, HLS_USE_ADVANCE, 0,
     " write writev dprintf fstat fstat64 ftruncate ftruncate64 fsync dup dup2 "},
};

const user optind_setter = {HLS_SEQUENCE_OPTIONS, HLS_USE_SET, NOWHERE, ""};

const user *user_called_by(gimple *statement) {
    tree target = is_gimple_assign(statement) ? gimple_assign_lhs(statement) : NULL_TREE;
    if (target && VAR_P(target) && DECL_EXTERNAL(target) && !strcmp(name_of(target), "optind"))
        return &optind_setter;
    tree function = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!function || !is_library_function(function) || is_standard_cxx(function))
        return nullptr;
    std::string name = std::string(" ") + name_of(function) + " ";
    // random_seed(size, put, get) sets nothing without the second, unless it has no argument.
    if (startswith(name.c_str(), " _gfortran_random_seed") &&
        integer_zerop(gimple_call_arg(statement, 1)) &&
        !(integer_zerop(gimple_call_arg(statement, 0)) &&
          integer_zerop(gimple_call_arg(statement, 2))))
        return nullptr;
    for (const user &each : users)
        if (strstr(each.names, name.c_str()))
            return &each;
    return nullptr;
}

// The specifiers of an I/O statement are the fields that have just been assigned.
std::map<std::string, tree> specifiers_of(gimple *call) {
    std::map<std::string, tree> found;
    tree structure = TREE_OPERAND(gimple_call_arg(call, 0), 0);
    for (auto each = gsi_for_stmt(call); !gsi_end_p(each); gsi_prev(&each)) {
        tree target = gimple_get_lhs(gsi_stmt(each));
        if (target && TREE_CODE(target) == COMPONENT_REF && get_base_address(target) == structure)
            found[name_of(TREE_OPERAND(target, 1))] = target;
    }
    return found;
}

// Some functions do something else when given a certain constant.
hls_use use_by(gimple *call, const user &function) {
    unsigned count = is_gimple_call(call) ? gimple_call_num_args(call) : 0;
    bool is_seek =
        function.use == HLS_USE_SET && count == 3 &&
        (function.kind == HLS_SEQUENCE_STREAM || function.kind == HLS_SEQUENCE_DESCRIPTOR);
    if (is_seek && integer_onep(gimple_call_arg(call, 2))) // SEEK_CUR
        return HLS_USE_ADVANCE;
    if (function.kind == HLS_SEQUENCE_TOKENS && count == 2 &&
        integer_zerop(gimple_call_arg(call, 0)))
        return HLS_USE_ADVANCE;
    if (function.kind == HLS_SEQUENCE_HASH_TABLE && count == 2 &&
        integer_zerop(gimple_call_arg(call, 1))) // FIND
        return HLS_USE_LOOK;
    return function.use;
}

// Returns null if the call is of no interest after all.
tree handle_of(gimple *call, const user &function, hls_use *use) {
    if (function.handle == NOWHERE)
        return integer_zero_node;
    int count = static_cast<int>(gimple_call_num_args(call));
    if (function.handle == RESULT)
        return gimple_call_lhs(call);
    if (function.handle != SPECIFIER)
        return count > MAX(function.handle, 0)
                   ? gimple_call_arg(call, function.handle == LAST ? count - 1 : function.handle)
                   : NULL_TREE;
    if (TREE_CODE(gimple_call_arg(call, 0)) != ADDR_EXPR)
        return NULL_TREE;
    std::map<std::string, tree> specifiers = specifiers_of(call);
    *use = specifiers.count("rec") || specifiers.count("pos") ? HLS_USE_SET : *use;
    return specifiers.count("internal_unit") ? NULL_TREE : specifiers["unit"];
}

// The HLS variable that the value was read from, or null. Under an index each rank may have its
// own.
tree shared_source_of(const resolver &names, tree value) {
    for (int distance = 0; distance < 4; distance++) {
        poly_int64 offset;
        tree base = get_addr_base_and_unit_offset(value, &offset);
        if (base && VAR_P(base) && find_variable(base))
            return base;
        gimple *definition = names.definition_of(value);
        if (!definition || !gimple_assign_single_p(definition))
            break;
        value = gimple_assign_rhs1(definition);
    }
    return NULL_TREE;
}

void add_report(gimple *call, const user &function, hls_use use, tree handle,
                const std::string &site) {
    tree report = runtime_function(entry::use_sequence);
    gimple_seq steps = nullptr;
    tree value = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(handle)));
    tree number = create_tmp_reg(pointer_sized_int_node);
    gimple_seq_add_stmt(&steps, gimple_build_assign(value, unshare_expr(handle)));
    gimple_seq_add_stmt(&steps, gimple_build_assign(number, NOP_EXPR, value));
    gimple_seq_add_stmt(
        &steps, gimple_build_call(report, 4, build_int_cst(uint32_type_node, function.kind), number,
                                  build_int_cst(uint32_type_node, use), build_text(site)));
    // The reference is weak, since a file without pragmas may be linked without the runtime.
    gimple *test = gimple_build_cond(NE_EXPR, build_fold_addr_expr(report), null_pointer_node,
                                     NULL_TREE, NULL_TREE);
    gimple *anchor = gimple_build_nop();
    gimple_stmt_iterator position = gsi_for_stmt(call);
    if (function.handle != RESULT)
        gsi_insert_before(&position, anchor, GSI_SAME_STMT);
    else if (!stmt_ends_bb_p(call))
        gsi_insert_after(&position, anchor, GSI_SAME_STMT);
    else
        gsi_insert_on_edge_immediate(find_fallthru_edge(gimple_bb(call)->succs), anchor);
    position = gsi_start_bb(
        insert_cond_bb(gimple_bb(anchor), anchor, test, profile_probability::very_likely()));
    gsi_insert_seq_after(&position, steps, GSI_NEW_STMT);
}

void add_reports(const resolver &names, gimple *call, const user &function) {
    hls_use use = use_by(call, function);
    tree handle = handle_of(call, function, &use);
    if (!handle || (!POINTER_TYPE_P(TREE_TYPE(handle)) && !INTEGRAL_TYPE_P(TREE_TYPE(handle))))
        return;
    std::string site = site_of(gimple_location(call));
    bool takes_descriptor = function.handle >= 0 && (function.kind == HLS_SEQUENCE_DESCRIPTOR ||
                                                     function.kind == HLS_SEQUENCE_NUMBER ||
                                                     function.kind == HLS_SEQUENCE_SHARED_NUMBER);
    if (tree variable = takes_descriptor ? shared_source_of(names, handle) : NULL_TREE)
        add_report(call, {HLS_SEQUENCE_SHARED_NUMBER, HLS_USE_ADVANCE, 0, ""}, HLS_USE_ADVANCE,
                   handle, std::string("'") + name_of(variable) + "', " + site);
    if (function.kind != HLS_SEQUENCE_SHARED_NUMBER)
        add_report(call, function, use, handle, site);
}

} // namespace

bool report_sequences() {
    if (lookup_attribute("omp declare target", DECL_ATTRIBUTES(cfun->decl)) ||
        lookup_attribute("omp target entrypoint", DECL_ATTRIBUTES(cfun->decl)))
        return false;
    std::vector<std::pair<gimple *, const user *>> found;
    basic_block block;
    FOR_EACH_BB_FN(block, cfun) {
        for (auto each = gsi_start_bb(block); !gsi_end_p(each); gsi_next(&each))
            if (const user *function = user_called_by(gsi_stmt(each)))
                found.emplace_back(gsi_stmt(each), function);
    }
    if (found.empty())
        return false;
    resolver names;
    for (auto [call, function] : found)
        add_reports(names, call, *function);
    return true;
}

} // namespace hls::flow
