# Run this with gnuplot to redraw the SVG and the PNG beside it.
reset
set encoding utf8
set terminal svg size 960,560 noenhanced font 'sans-serif,12' background '#ffffff'
folder = './'
if (exists('ARG0')) {
    do for [i = 1:strlen(ARG0)] { if (ARG0[i:i] eq '/') { folder = ARG0[1:i] } }
}
set output folder.'saxpy-bandwidth.svg'

set border 3 linecolor rgb '#777777'
set tics nomirror out scale 0.5 textcolor rgb '#222222'
set grid xtics ytics back linetype 1 linecolor rgb '#e8e8e8'
set micro
set tmargin 3
set label "saxpy: bandwidth by the device clock on pthread-skylake-avx512-AMD EPYC" at screen 0.5, screen 0.9643 center
$base0 << END
# size median low high
64 3.32468 3.2 3.47511
256 12.8 12.7469 13.3565
512 24.4781 22.7556 25.4938
1024 42.3724 40.96 43.8857
2048 70.2171 68.2667 72.2824
4096 104.357 101.24 106.62
16384 147.604 144.352 153.36
32768 145.152 133.294 151.879
65536 113.4 108.909 129.689
262144 96.3942 91.0578 143.066
1048576 88.4243 82.1722 150.666
END
$head0 << END
# size median low high
64 3.32468 3.2 3.47511
256 12.8 12.5132 13.3565
512 24.4781 23.1412 24.576
1024 42.3724 40.96 43.8857
2048 70.0171 68.172 72.2824
4096 104.357 102.187 106.736
16384 147.604 144.884 153.36
32768 145.42 134.709 151.005
65536 112.904 107.945 129.582
262144 96.9617 92.2609 138.924
1048576 89.3447 82.0731 152.644
END
$base1 << END
# size median low high
64 6.64935 6.4 6.67826
256 24.576 23.5402 25.0265
512 43.7295 42.2268 43.8857
1024 72.0704 72.0704 72.2824
2048 104.579 100.106 106.62
4096 132.664 130.032 136.344
16384 146.231 140.988 157.381
32768 123.478 111.464 146.64
65536 99.9405 97.7298 102.882
262144 97.1939 91.7496 162.247
1048576 32.5479 21.2544 70.0792
END
$head1 << END
# size median low high
64 6.64935 6.4 6.67826
256 24.576 23.5402 25.4938
512 43.7295 42.2268 43.8857
1024 72.0704 70.2171 72.2824
2048 104.579 100.208 106.62
4096 132.664 130.897 137.2
16384 145.96 139.488 158.013
32768 121.475 113.63 143.157
65536 100.093 96.7916 103.427
262144 97.0125 90.305 162.917
1048576 30.3603 21.2229 67.9675
END
$base2 << END
# size median low high
64 2.83395 2.43423 3.072
256 11.3358 9.6 12.288
512 21.8648 20.48 22.7556
1024 45.5111 25.0265 47.0805
2048 70.2171 41.2349 74.2477
4096 98.304 96.2821 101.24
16384 142.263 111.235 147.052
32768 142.212 136.32 152.765
65536 117.378 106.983 123.565
262144 95.0687 89.86 144.088
1048576 89.7312 82.1133 172.827
END
$head2 << END
# size median low high
64 2.84444 2.39626 3.18672
256 11.3358 10.223 12.288
512 22.3013 20.412 22.7556
1024 45.5111 44.6025 47.0805
2048 70.2171 65.4487 72.2824
4096 100.106 96.1879 101.24
16384 143.3 113.188 145.96
32768 141.751 134.433 159.293
65536 118.18 108.984 125.648
262144 95.5887 90.6498 140.412
1048576 89.808 84.3034 166.5
END
$base3 << END
# size median low high
64 4.5044 4.26667 4.8
256 18.0176 16.126 18.6182
512 37.2364 36.0881 38.4
1024 74.4727 74.2477 76.5607
2048 104.579 103.369 106.62
4096 132.485 129.177 134.479
16384 148.16 143.824 155.207
32768 116.595 111.535 120.342
65536 100.1 96.5243 104.177
262144 95.5451 93.7973 159.423
1048576 47.1468 21.6166 70.4051
END
$head3 << END
# size median low high
64 4.5044 4.15135 4.79251
256 18.0176 6.01468 19.4739
512 37.2364 34.5654 38.4
1024 74.2477 72.2824 75.5023
2048 104.579 102.4 106.736
4096 130.897 129.177 132.664
16384 148.16 143.562 156.411
32768 116.508 110.594 120.999
65536 99.839 96.085 104.879
262144 95.2695 93.5873 155.854
1048576 45.9115 21.1014 68.1537
END
set logscale x
set xrange [50.213382265392:1336473.68435192]
set xtics ()
set xtics add ('64' 64)
set xtics add ('256' 256)
set xtics add ('512' 512)
set xtics add ('1024' 1024)
set xtics add ('2048' 2048)
set xtics add ('4096' 4096)
set xtics add ('16Ki' 16384)
set xtics add ('32Ki' 32768)
set xtics add ('64Ki' 65536)
set xtics add ('256Ki' 262144)
set xtics add ('1Mi' 1048576)
set logscale y
set yrange [1.96078:204]
set ytics (2, 5, 10, 20, 50, 100, 200)
set xlabel 'size (bands: from the lowest to the highest median of a round)'
set ylabel 'GB/s'
set bmargin 7.5
set key at screen 0.5, screen 0.015 center bottom Left reverse samplen 3 maxrows 3
set style fill transparent solid 0.12 noborder
plot $base0 using 1:3:4 with filledcurves linecolor rgb '#0072b2' notitle, \
  $head0 using 1:3:4 with filledcurves linecolor rgb '#0072b2' notitle, \
  $base1 using 1:3:4 with filledcurves linecolor rgb '#d55e00' notitle, \
  $head1 using 1:3:4 with filledcurves linecolor rgb '#d55e00' notitle, \
  $base2 using 1:3:4 with filledcurves linecolor rgb '#009e73' notitle, \
  $head2 using 1:3:4 with filledcurves linecolor rgb '#009e73' notitle, \
  $base3 using 1:3:4 with filledcurves linecolor rgb '#cc79a7' notitle, \
  $head3 using 1:3:4 with filledcurves linecolor rgb '#cc79a7' notitle, \
  $base0 using 1:2 with linespoints dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9 linecolor rgb '#0072b2' title "", \
  $head0 using 1:2 with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor rgb '#0072b2' title "default/Float32", \
  $base1 using 1:2 with linespoints dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9 linecolor rgb '#d55e00' title "", \
  $head1 using 1:2 with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor rgb '#d55e00' title "default/Float64", \
  $base2 using 1:2 with linespoints dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9 linecolor rgb '#009e73' title "", \
  $head2 using 1:2 with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor rgb '#009e73' title "static workgroup=(1024,)/Float32", \
  $base3 using 1:2 with linespoints dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9 linecolor rgb '#cc79a7' title "", \
  $head3 using 1:2 with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor rgb '#cc79a7' title "static workgroup=(1024,)/Float64", \
  keyentry with linespoints dashtype '-' linewidth 1.5 pointtype 6 pointsize 0.9 linecolor rgb '#555555' title "main", \
  keyentry with linespoints linewidth 2 pointtype 7 pointsize 0.6 linecolor rgb '#555555' title "560b6f2"

set terminal pngcairo size 960,560 noenhanced font 'sans,9' background '#ffffff'
set output folder.'saxpy-bandwidth.png'
replot
unset output
