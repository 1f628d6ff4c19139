# A project in JavaScript, since the shell sample takes no probes.
git rm -q -r .
echo '{"name": "shop", "type": "module", "scripts": {"test": "node --test"}}' >package.json
cat >cart.js <<'END'
export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
END
cat >cart.test.js <<'END'
import assert from "node:assert";
import test from "node:test";
import { total } from "./cart.js";

test("adds the prices", () => {
  assert.equal(total([20, 30]), 50);
});
END
git add .
git commit -q --amend -m "Add a cart"

git switch -q -c shipping
cat >>cart.js <<'END'

export function shipping(sum) {
  if (sum >= 100) {
    return 0;
  }
  return 5;
}
END
git commit -q -am "feat: ship large orders free"
