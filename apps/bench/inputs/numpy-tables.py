# SPDX-License-Identifier: GPL-3.0-or-later
"""Samples two tables: one that every rank computes, and one that rank 0 broadcasts."""
import numpy
from mpi4py import MPI

DOUBLES_PER_MIB: int = 1 << 17


def main() -> None:
    world = MPI.COMM_WORLD
    computed = numpy.random.default_rng(2024).random(96 * DOUBLES_PER_MIB)
    received = numpy.empty(64 * DOUBLES_PER_MIB)
    if world.rank == 0:
        received[:] = 3 * computed[: received.size]
    world.Bcast(received)

    generator = numpy.random.default_rng(world.rank)
    own = generator.random(8 * DOUBLES_PER_MIB)
    total: float = 0
    for _ in range(150):
        sample = generator.integers(received.size, size=100_000)
        total += (computed[sample] * received[sample]).sum() + own.sum()
    received[world.rank * DOUBLES_PER_MIB] = world.rank  # Shared data may still be written.
    total = world.allreduce(total + received.sum())
    if world.rank == 0:
        print("checksum", float(total).hex())


main()
