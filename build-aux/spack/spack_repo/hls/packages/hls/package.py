# SPDX-License-Identifier: GPL-3.0-or-later
from pathlib import Path
from typing import List

from spack_repo.builtin.build_systems.makefile import MakefilePackage

from spack.package import *

SOURCE: Path = Path(__file__).resolve().parents[6]


class Hls(MakefilePackage):
    """Hierarchical Local Storage for MPI: two pragmas give a program one copy of a variable per
    node, NUMA domain, socket, cache or core, instead of one per rank."""

    # What `make dist` writes. `spack dev-build` takes the source folder itself.
    url = (SOURCE / "build" / "hls-0.1.0.tar.gz").as_uri()

    license("GPL-3.0-or-later AND LGPL-3.0-or-later AND 0BSD")

    version("0.1.0")

    requires("platform=linux")
    requires("target=x86_64:")

    # The wrappers run these compilers, and the plugin loads in no others.
    for language in ("c", "cxx", "fortran"):
        depends_on(language, type=("build", "run"))
        requires(f"%{language}=gcc@10:16", msg="HLS is a plugin for GCC 10 to 16")

    depends_on("gmp")  # GCC's plugin headers include gmp.h.
    depends_on("bash@4.4:", type=("build", "run"))
    # Not of type link, or Spack would put Open MPI's libmpi.so.40 on every run path, beside ours.
    # The one library that needs it takes its flags from mpicc.
    depends_on("openmpi@4:5 +fortran", type=("build", "run"))

    depends_on("elfutils")
    depends_on("hwloc@2.4:")
    depends_on("jansson")
    # libhls takes mallocx and its kin, by those names, from libjemalloc_pic.a.
    depends_on("jemalloc@5.2:5 libs=static jemalloc_prefix=none")
    depends_on("numactl")
    # PAPI brings libpfm4, and hlsprof must use that very copy.
    depends_on("papi@6: +shared")
    depends_on("sqlite@3.34:")
    depends_on("xxhash@0.8:")

    @property
    def build_targets(self) -> List[str]:
        return [
            # Spack's compiler wrappers build HLS, but work only during a build.
            f"CC={spack_cc}",
            f"CXX={spack_cxx}",
            f"PLUGIN_CC={self['c'].cc}",
            f"PLUGIN_CXX={self['cxx'].cxx}",
            f"PLUGIN_FC={self['fortran'].fortran}",
            f"MPICC={self.spec['openmpi'].prefix.bin.mpicc}",
            # Under dev-build the folder may hold other builds.
            f"BUILD=build/spack-{self.spec.dag_hash(7)}",
            "V=1",
        ]

    @property
    def install_targets(self) -> List[str]:
        return [*self.build_targets, f"PREFIX={self.prefix}", "install"]

    def check(self) -> None:
        """`make test` installs Debian packages, so only the installed commands are tried."""

    @run_after("install")
    @on_package_attributes(run_tests=True)
    def check_sharing(self) -> None:
        program = join_path(self.stage.path, "shared")
        source = join_path(self.stage.source_path, "tests", "linker", "project", "main.c")
        Executable(self.prefix.bin.hlscc)(source, "-o", program)
        output = Executable(self.prefix.bin.hlsrun)("-n", "3", program, output=str)
        check_outputs("3 of 3 ranks see 42", output)
