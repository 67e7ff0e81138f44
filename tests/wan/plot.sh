# shellcheck shell=bash
# Draws the parts near and far as SVG: each case's time, in units of the link's limit.

plot() {
  local link links=() labels=':ytic(1)'
  for link in near far; do
    [[ ! -e $work/$link.rows ]] || links+=("$link")
  done
  {
    cat <<END
set terminal svg size $((160 + 360 * ${#links[@]})),520 font "sans-serif,14" background "white"
set multiplot layout 1,${#links[@]} margins char 18, char 2, char 3.5, char 3.5 spacing char 3
set style fill solid noborder; set border 1; set tics nomirror; set ytics scale 0; set grid xtics
set yrange [${#cases[@]} - 0.5:-0.5]; set xlabel "time over the link's limit (shorter is better)"
set key at screen 0.55, 0.985 center top vertical maxrows 1 reverse Left samplen 1.5 width -2
bar = 0.27
END
    for link in "${links[@]}"; do
      cat <<END
set title "$(describe "$link")" offset 0, -0.5
set xrange [0:*]; set xtics 1
plot for [side = 1:3] "$work/$link.rows" using (0):0:(0):(column(side + 1) / \$5): \
  (\$0 + (side - 2.5) * bar):(\$0 + (side - 1.5) * bar)$labels with boxxyerror \
  lc rgb word("#0072b2 #bbbbbb #e69f00", side) title word("gridspan 'Open MPI' 'Open MPI, tuned'", side), \
  "$work/$link.rows" using (1):(\$0 - 0.5):(0):(1) with vectors nohead dt 2 lc "black" title "limit"
unset key; unset ytics
END
      labels=
    done
  } | gnuplot
}
