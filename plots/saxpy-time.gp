# Run this with gnuplot to redraw the SVG and the PNG beside it.
reset
set encoding utf8
set terminal svg size 960,560 noenhanced font 'sans-serif,12' background '#ffffff'
folder = './'
if (exists('ARG0')) {
    do for [i = 1:strlen(ARG0)] { if (ARG0[i:i] eq '/') { folder = ARG0[1:i] } }
}
set output folder.'saxpy-time.svg'

set border 3 linecolor rgb '#777777'
set tics nomirror out scale 0.5 textcolor rgb '#222222'
set grid xtics ytics back linetype 1 linecolor rgb '#e8e8e8'
set micro
set tmargin 3
set label "saxpy: time by the device clock on pthread-skylake-avx512-AMD EPYC" at screen 0.5, screen 0.9643 center
$base0 << END
# size median low high
64 2.31e-07 2.21e-07 2.4e-07
256 2.4e-07 2.3e-07 2.41e-07
512 2.51e-07 2.41e-07 2.7e-07
1024 2.9e-07 2.8e-07 3e-07
2048 3.5e-07 3.4e-07 3.6e-07
4096 4.71e-07 4.61e-07 4.855e-07
16384 1.332e-06 1.282e-06 1.362e-06
32768 2.709e-06 2.589e-06 2.95e-06
65536 6.935e-06 6.064e-06 7.221e-06
262144 3.2634e-05 2.1988e-05 3.45465e-05
1048576 0.000142302 8.3515e-05 0.000153128
END
$head0 << END
# size median low high
64 2.31e-07 2.21e-07 2.4e-07
256 2.4e-07 2.3e-07 2.455e-07
512 2.51e-07 2.5e-07 2.655e-07
1024 2.9e-07 2.8e-07 3e-07
2048 3.51e-07 3.4e-07 3.605e-07
4096 4.71e-07 4.605e-07 4.81e-07
16384 1.332e-06 1.282e-06 1.357e-06
32768 2.704e-06 2.604e-06 2.919e-06
65536 6.9655e-06 6.069e-06 7.2855e-06
262144 3.2443e-05 2.26435e-05 3.4096e-05
1048576 0.000140835 8.2433e-05 0.000153314
END
$base1 << END
# size median low high
64 2.31e-07 2.3e-07 2.4e-07
256 2.5e-07 2.455e-07 2.61e-07
512 2.81e-07 2.8e-07 2.91e-07
1024 3.41e-07 3.4e-07 3.41e-07
2048 4.7e-07 4.61e-07 4.91e-07
4096 7.41e-07 7.21e-07 7.56e-07
16384 2.689e-06 2.4985e-06 2.789e-06
32768 6.369e-06 5.363e-06 7.0555e-06
65536 1.5738e-05 1.5288e-05 1.6094e-05
262144 6.4731e-05 3.8777e-05 6.8572e-05
1048576 0.000773193 0.000359105 0.00118403
END
$head1 << END
# size median low high
64 2.31e-07 2.3e-07 2.4e-07
256 2.5e-07 2.41e-07 2.61e-07
512 2.81e-07 2.8e-07 2.91e-07
1024 3.41e-07 3.4e-07 3.5e-07
2048 4.7e-07 4.61e-07 4.905e-07
4096 7.41e-07 7.165e-07 7.51e-07
16384 2.694e-06 2.4885e-06 2.819e-06
32768 6.474e-06 5.4935e-06 6.921e-06
65536 1.5714e-05 1.52075e-05 1.625e-05
262144 6.4852e-05 3.86175e-05 6.9669e-05
1048576 0.000828906 0.000370263 0.00118579
END
$base2 << END
# size median low high
64 2.71e-07 2.5e-07 3.155e-07
256 2.71e-07 2.5e-07 3.2e-07
512 2.81e-07 2.7e-07 3e-07
1024 2.7e-07 2.61e-07 4.91e-07
2048 3.5e-07 3.31e-07 5.96e-07
4096 5e-07 4.855e-07 5.105e-07
16384 1.382e-06 1.337e-06 1.7675e-06
32768 2.765e-06 2.574e-06 2.8845e-06
65536 6.7e-06 6.3645e-06 7.351e-06
262144 3.3089e-05 2.1832e-05 3.5007e-05
1048576 0.000140229 7.28065e-05 0.000153238
END
$head2 << END
# size median low high
64 2.7e-07 2.41e-07 3.205e-07
256 2.71e-07 2.5e-07 3.005e-07
512 2.755e-07 2.7e-07 3.01e-07
1024 2.7e-07 2.61e-07 2.755e-07
2048 3.5e-07 3.4e-07 3.755e-07
4096 4.91e-07 4.855e-07 5.11e-07
16384 1.372e-06 1.347e-06 1.737e-06
32768 2.774e-06 2.4685e-06 2.925e-06
65536 6.6545e-06 6.259e-06 7.216e-06
262144 3.2909e-05 2.24035e-05 3.4702e-05
1048576 0.000140109 7.5573e-05 0.000149258
END
$base3 << END
# size median low high
64 3.41e-07 3.2e-07 3.6e-07
256 3.41e-07 3.3e-07 3.81e-07
512 3.3e-07 3.2e-07 3.405e-07
1024 3.3e-07 3.21e-07 3.31e-07
2048 4.7e-07 4.61e-07 4.755e-07
4096 7.42e-07 7.31e-07 7.61e-07
16384 2.654e-06 2.5335e-06 2.734e-06
32768 6.745e-06 6.535e-06 7.051e-06
65536 1.5713e-05 1.5098e-05 1.6295e-05
262144 6.5848e-05 3.9464e-05 6.7075e-05
1048576 0.000533776 0.000357443 0.00116419
END
$head3 << END
# size median low high
64 3.41e-07 3.205e-07 3.7e-07
256 3.41e-07 3.155e-07 1.0215e-06
512 3.3e-07 3.2e-07 3.555e-07
1024 3.31e-07 3.255e-07 3.4e-07
2048 4.7e-07 4.605e-07 4.8e-07
4096 7.51e-07 7.41e-07 7.61e-07
16384 2.654e-06 2.514e-06 2.739e-06
32768 6.75e-06 6.4995e-06 7.111e-06
65536 1.5754e-05 1.4997e-05 1.63695e-05
262144 6.60385e-05 4.03675e-05 6.72255e-05
1048576 0.000548138 0.000369251 0.00119261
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
set yrange [1.96078e-07:0.00204]
set ytics (2e-07, 5e-07, 1e-06, 2e-06, 5e-06, 1e-05, 2e-05, 5e-05, 0.0001, 0.0002, 0.0005, 0.001, 0.002)
set format y '%.0s %cs'
set xlabel 'size (bands: from the lowest to the highest median of a round)'
set ylabel 'time'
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
set output folder.'saxpy-time.png'
replot
unset output
