# SPDX-License-Identifier: GPL-3.0-or-later
# find_package(HLS) defines HLS::HLS, which makes GCC do what the wrappers do, and points FindMPI at
# HLS. Headers and libraries are asked of the wrappers, so that they are listed in one place.

if(CMAKE_VERSION VERSION_LESS 3.18)
    set(HLS_NOT_FOUND_MESSAGE "HLS needs CMake 3.18 or later.")
    set(HLS_FOUND FALSE)
    return()
endif()
cmake_policy(VERSION 3.18...3.31)

include("${CMAKE_CURRENT_LIST_DIR}/commands.cmake")
set(HLS_PLUGIN "${HLS_PREFIX}/lib/hls.so")

function(_hls_ask language part result)
    execute_process(COMMAND "${HLS_${language}_COMPILER}" --showme:${part}
                    OUTPUT_VARIABLE words RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${HLS_${language}_COMPILER} failed (${status}); reinstall HLS.")
    endif()
    separate_arguments(words UNIX_COMMAND "${words}")
    set(${result} "${words}" PARENT_SCOPE)
endfunction()

# The plugin itself knows which compilers can load it.
function(_hls_check_compiler language)
    set(source_C c)
    set(source_CXX c++)
    set(source_Fortran f95)
    separate_arguments(leading UNIX_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
    if(CMAKE_${language}_COMPILER_ID STREQUAL "GNU")
        execute_process(COMMAND "${CMAKE_${language}_COMPILER}" ${leading} "-fplugin=${HLS_PLUGIN}"
                                -w -fsyntax-only -x ${source_${language}} /dev/null
                        RESULT_VARIABLE status ERROR_VARIABLE complaint)
        if(status EQUAL 0)
            return()
        endif()
    endif()
    _hls_ask(${language} command command)
    list(GET command 0 wanted)
    string(CONCAT HLS_NOT_FOUND_MESSAGE
           "The ${language} compiler, ${CMAKE_${language}_COMPILER} "
           "(${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}), is not the "
           "GCC that the HLS plugin was built for. Configure a new build folder with "
           "-DCMAKE_${language}_COMPILER=${wanted}.\n${complaint}")
    set(HLS_NOT_FOUND_MESSAGE "${HLS_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
endfunction()

# A program that took another MPI's headers or libraries beside ours would crash or share nothing.
function(_hls_check_mpi language)
    if(NOT MPI_${language}_COMPILER)
        return()
    endif()
    get_filename_component(chosen "${MPI_${language}_COMPILER}" PROGRAM)
    get_filename_component(chosen "${chosen}" REALPATH)
    if(NOT chosen STREQUAL HLS_${language}_COMPILER)
        string(CONCAT HLS_NOT_FOUND_MESSAGE
               "MPI_${language}_COMPILER is ${MPI_${language}_COMPILER}, which belongs to another "
               "MPI. Call find_package(HLS) before find_package(MPI), in a new build folder.")
        set(HLS_NOT_FOUND_MESSAGE "${HLS_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
    endif()
endfunction()

function(_hls_add_language language)
    set(options "-fplugin=${HLS_PLUGIN}")
    # A compiler that has a C library of its own, as conda's has, is turned to the system's.
    _hls_ask(${language} command command)
    list(JOIN command " " command)
    if(command MATCHES "--sysroot=.*")
        list(APPEND options "SHELL:${CMAKE_MATCH_0}")
    endif()
    _hls_ask(${language} incdirs includes)
    _hls_ask(${language} libdirs folders)
    _hls_ask(${language} libs names)

    foreach(option IN LISTS options)
        target_compile_options(HLS::HLS INTERFACE "$<$<COMPILE_LANGUAGE:${language}>:${option}>")
    endforeach()
    target_link_options(HLS::HLS INTERFACE ${options})
    target_include_directories(HLS::HLS INTERFACE ${includes})
    foreach(name IN LISTS names)
        unset(_hls_library CACHE)
        find_library(_hls_library ${name} PATHS ${folders} NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
                     REQUIRED)
        target_link_libraries(HLS::HLS INTERFACE "${_hls_library}")
    endforeach()
    unset(_hls_library CACHE)
    # Unlike CMake's own run paths, these outlast `cmake --install`.
    foreach(folder IN LISTS folders)
        target_link_options(HLS::HLS INTERFACE "LINKER:-rpath,${folder}")
    endforeach()
endfunction()

# A target cannot add a step to those that link to it, but GCC runs its post_link spec after a link.
function(_hls_relax_after_linking)
    set(specs "${CMAKE_BINARY_DIR}/CMakeFiles/hls-relax.specs")
    string(REGEX REPLACE "[^A-Za-z0-9/._-]" "\\\\\\0" relax "${HLS_PREFIX}/bin/hls-relax")
    file(WRITE "${specs}" "*post_link:\n+ ${relax} --quiet -- %{o*:%*;:a.out}\n")
    target_link_options(HLS::HLS INTERFACE "-specs=${specs}")
endfunction()

function(_hls_find)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    list(FILTER languages INCLUDE REGEX "^(C|CXX|Fortran)$")
    set(HLS_NOT_FOUND_MESSAGE "")
    if(NOT languages)
        set(HLS_NOT_FOUND_MESSAGE "Enable C, CXX or Fortran before find_package(HLS).")
    endif()
    foreach(language IN LISTS languages)
        _hls_check_mpi(${language})
        _hls_check_compiler(${language})
    endforeach()
    if(HLS_NOT_FOUND_MESSAGE)
        set(HLS_NOT_FOUND_MESSAGE "${HLS_NOT_FOUND_MESSAGE}" PARENT_SCOPE)
        set(HLS_FOUND FALSE PARENT_SCOPE)
        return()
    endif()

    if(NOT TARGET HLS::HLS)
        add_library(HLS::HLS INTERFACE IMPORTED)
        set_target_properties(HLS::HLS PROPERTIES INTERFACE_POSITION_INDEPENDENT_CODE ON)
        # Under -flto the calls to the stub appear after some linkers have searched the archives.
        target_link_options(HLS::HLS INTERFACE LINKER:--undefined=hls_get_addr
                            "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-pie>")
        _hls_relax_after_linking()
    endif()
    foreach(language IN LISTS languages)
        _hls_add_language(${language})
        set(MPI_${language}_COMPILER "${HLS_${language}_COMPILER}" CACHE FILEPATH "MPI wrapper")
    endforeach()

    # An earlier find_package(MPI) has taken the first mpiexec on PATH, unless the user named one.
    if(_MPIEXEC_NOT_GIVEN)
        unset(MPIEXEC_EXECUTABLE CACHE)
    endif()
    set(MPIEXEC_EXECUTABLE "${HLS_RUN_EXECUTABLE}" CACHE FILEPATH "Starts MPI programs")
    set(MPIEXEC_NUMPROC_FLAG -n CACHE STRING "Precedes the number of ranks")
    set(MPIEXEC "${MPIEXEC_EXECUTABLE}" PARENT_SCOPE)
endfunction()

_hls_find()
