; SPDX-License-Identifier: GPL-3.0-or-later
; A pulse in a dielectric waveguide. The ranks divide the grid, and have no table in common.
(set! geometry-lattice (make lattice (size 16 8 8)))
(set! geometry (list (make block (center 0 0 0) (size infinity 1 1)
                           (material (make dielectric (epsilon 12))))))
(set! sources (list (make source (src (make gaussian-src (frequency 0.3) (fwidth 2)))
                          (component Ez) (center -2 0 0))))
(set! pml-layers (list (make pml (thickness 1))))
(set! resolution 10)
(run-until 1)
(print "checksum " (get-field-point Ez (vector3 -1.8 0 0)) "\n")
