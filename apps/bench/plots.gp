# SPDX-License-Identifier: GPL-3.0-or-later
# Draws the medians of summary.csv. `plot_name` is "messages" or "cache".

set datafile separator ','
set output plot_name . '.svg'
set logscale x 2
set format x "%.0b%BB"
set grid lc '#dddddd' lt 1
set key top left Left reverse
set style data linespoints
set pointsize 0.4
colour(i) = word('#0072b2 #d55e00 #009e73 #777777', i)
rows(case, variant, library) = sprintf("< grep '^%s,%s,[0-9]*,%s,' summary.csv", case, variant, library)

if (plot_name eq 'messages') {
    set terminal svg size 1000,1300 font 'sans-serif,12' background 'white' noenhanced
    set multiplot layout 4,2 title 'Median time. Solid: buffers untouched. Dashed: rewritten.'
    set logscale y
    set xtics 1, 16
    set ylabel 'microseconds'
    library(i) = word('hls openmpi mpich', i)
    do for [case in 'ping-pong message-rate allreduce broadcast all-to-all vector put get'] {
        set title case
        plot for [i=1:3] rows(case, 'untouched', library(i)) using 3:6 \
                 lc rgb colour(i) lw 2 pt 7 title word('HLS "Open MPI" MPICH', i), \
             for [i=1:3] rows(case, 'rewritten', library(i)) using 3:6 \
                 lc rgb colour(i) dt 2 pt 6 notitle
    }
} else {
    set terminal svg size 1000,700 font 'sans-serif,12' background 'white' noenhanced
    set multiplot layout 2,2 title 'Median time of a step, by table size'
    set logscale y
    set xtics 2**19, 4
    set ylabel 'microseconds'
    do for [case in 'mesh matrix'] {
        do for [variant in 'constant updated'] {
            set title case . ', table ' . variant
            plot for [i=1:4] rows('cache-' . case, variant, word('node private llc alone', i)) \
                     using 3:6 lc rgb colour(i) lw 2 pt 7 \
                     title word('node "no sharing" "cache level(llc)" "one rank alone"', i)
        }
    }
}
unset multiplot
