git switch -q -c rounding main
cat >cart.js <<'END'
export function total(prices) {
  return Math.round(prices.reduce((sum, price) => sum + price, 0));
}
END
