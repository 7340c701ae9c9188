# Run this with gnuplot to redraw the SVG and the PNG beside it.
reset
set encoding utf8
set terminal svg size 960,930 noenhanced font 'sans-serif,12' background '#ffffff'
folder = './'
if (exists('ARG0')) {
    do for [i = 1:strlen(ARG0)] { if (ARG0[i:i] eq '/') { folder = ARG0[1:i] } }
}
set output folder.'ratio.svg'

set border 3 linecolor rgb '#777777'
set tics nomirror out scale 0.5 textcolor rgb '#222222'
set grid xtics ytics back linetype 1 linecolor rgb '#e8e8e8'
set micro
set tmargin 3
set label "Ratio of device time on pthread-skylake-avx512-AMD EPYC" at screen 0.5, screen 0.9785 center
$rows << END
# position value low high colour
1 0.997525 0.989566 1.00555 0x777777
2 1.00184 0.993038 1.01072 0x777777
3 1.00122 0.994343 1.00814 0x777777
4 1.00024 0.994117 1.00641 0x777777
5 0.998358 0.990877 1.0059 0x777777
6 1.00046 0.991726 1.00928 0x777777
7 0.998537 0.992875 1.00423 0x777777
8 0.999465 0.991971 1.00702 0x777777
9 0.996858 0.987735 1.00607 0x777777
10 1.00374 0.995013 1.01254 0x777777
11 1.0023 0.985704 1.01918 0x777777
12 0.998416 0.990993 1.0059 0x777777
13 1.00463 0.995748 1.01359 0x777777
14 0.998926 0.992304 1.00559 0x777777
15 0.999843 0.994297 1.00542 0x777777
16 0.9979 0.99068 1.00517 0x777777
17 1.0011 0.994906 1.00732 0x777777
18 0.999618 0.989764 1.00957 0x777777
19 0.999498 0.992701 1.00634 0x777777
20 0.99684 0.989863 1.00387 0x777777
21 0.999859 0.991427 1.00836 0x777777
22 1.0145 0.994967 1.03441 0x333333
23 1.00883 0.99877 1.01899 0x777777
24 1.00763 0.995997 1.0194 0x777777
25 0.996743 0.989254 1.00429 0x777777
26 0.998961 0.99201 1.00596 0x777777
27 1.00022 0.99434 1.00612 0x777777
28 1.00432 0.994628 1.01412 0x777777
29 0.998246 0.987726 1.00888 0x777777
30 0.998007 0.985672 1.0105 0x777777
31 1.00387 0.993331 1.01451 0x777777
32 1.00032 0.988343 1.01244 0x777777
33 1.0018 0.985115 1.01876 0x777777
34 1.00204 0.990298 1.01393 0x777777
35 0.99975 0.990059 1.00954 0x777777
36 0.999465 0.994053 1.00491 0x777777
37 0.999175 0.993135 1.00525 0x777777
38 1.00072 0.994783 1.00668 0x777777
39 0.997331 0.991804 1.00289 0x777777
40 0.998424 0.992498 1.00439 0x777777
41 0.995827 0.987612 1.00411 0x777777
42 0.997344 0.991262 1.00346 0x777777
43 0.995639 0.985643 1.00574 0x777777
44 0.996589 0.980208 1.01324 0x333333
45 1.00204 0.99293 1.01122 0x777777
END
set yrange [45.8:0.2]
set y2range [45.8:0.2]
set tics scale 0
set border 1
set ytics ()
set y2tics () textcolor rgb '#222222'
set ytics add ("saxpy/default/Float32/64" 1); set y2tics add ("same" 1)
set ytics add ("saxpy/default/Float32/256" 2); set y2tics add ("same" 2)
set ytics add ("saxpy/default/Float32/512" 3); set y2tics add ("same" 3)
set ytics add ("saxpy/default/Float32/1024" 4); set y2tics add ("same" 4)
set ytics add ("saxpy/default/Float32/2048" 5); set y2tics add ("same" 5)
set ytics add ("saxpy/default/Float32/4096" 6); set y2tics add ("same" 6)
set ytics add ("saxpy/default/Float32/16384" 7); set y2tics add ("same" 7)
set ytics add ("saxpy/default/Float32/32768" 8); set y2tics add ("same" 8)
set ytics add ("saxpy/default/Float32/65536" 9); set y2tics add ("same" 9)
set ytics add ("saxpy/default/Float32/262144" 10); set y2tics add ("same" 10)
set ytics add ("saxpy/default/Float32/1048576" 11); set y2tics add ("same" 11)
set ytics add ("saxpy/default/Float64/64" 12); set y2tics add ("same" 12)
set ytics add ("saxpy/default/Float64/256" 13); set y2tics add ("same" 13)
set ytics add ("saxpy/default/Float64/512" 14); set y2tics add ("same" 14)
set ytics add ("saxpy/default/Float64/1024" 15); set y2tics add ("same" 15)
set ytics add ("saxpy/default/Float64/2048" 16); set y2tics add ("same" 16)
set ytics add ("saxpy/default/Float64/4096" 17); set y2tics add ("same" 17)
set ytics add ("saxpy/default/Float64/16384" 18); set y2tics add ("same" 18)
set ytics add ("saxpy/default/Float64/32768" 19); set y2tics add ("same" 19)
set ytics add ("saxpy/default/Float64/65536" 20); set y2tics add ("same" 20)
set ytics add ("saxpy/default/Float64/262144" 21); set y2tics add ("same" 21)
set ytics add ("saxpy/default/Float64/1048576" 22); set y2tics add ("unsure" 22)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/64" 23); set y2tics add ("same" 23)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/256" 24); set y2tics add ("same" 24)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/512" 25); set y2tics add ("same" 25)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/1024" 26); set y2tics add ("same" 26)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/2048" 27); set y2tics add ("same" 27)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/4096" 28); set y2tics add ("same" 28)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/16384" 29); set y2tics add ("same" 29)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/32768" 30); set y2tics add ("same" 30)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/65536" 31); set y2tics add ("same" 31)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/262144" 32); set y2tics add ("same" 32)
set ytics add ("saxpy/static workgroup=(1024,)/Float32/1048576" 33); set y2tics add ("same" 33)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/64" 34); set y2tics add ("same" 34)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/256" 35); set y2tics add ("same" 35)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/512" 36); set y2tics add ("same" 36)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/1024" 37); set y2tics add ("same" 37)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/2048" 38); set y2tics add ("same" 38)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/4096" 39); set y2tics add ("same" 39)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/16384" 40); set y2tics add ("same" 40)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/32768" 41); set y2tics add ("same" 41)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/65536" 42); set y2tics add ("same" 42)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/262144" 43); set y2tics add ("same" 43)
set ytics add ("saxpy/static workgroup=(1024,)/Float64/1048576" 44); set y2tics add ("unsure" 44)
set ytics add ("time_to_load" 45); set y2tics add ("same" 45)
set lmargin at screen 0.372
set xrange [0.934:1.066]
set arrow from first 1, graph 0 to first 1, graph 1 nohead linecolor rgb '#777777'
set xlabel "main / 560b6f2, with 95% interval (below 1, 560b6f2 takes longer)"
unset key
set errorbars small
plot $rows using 2:1:3:4:5 with xerrorbars pointtype 7 pointsize 0.7 linewidth 2 linecolor rgb variable

set terminal pngcairo size 960,930 noenhanced font 'sans,9' background '#ffffff'
set output folder.'ratio.png'
replot
unset output
