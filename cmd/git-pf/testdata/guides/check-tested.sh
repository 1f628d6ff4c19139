cat >shipping.test.js <<'END'
import assert from "node:assert";
import test from "node:test";
import { shipping } from "./cart.js";

test("ships large orders free", () => {
  assert.equal(shipping(100), 0);
  assert.equal(shipping(99), 5);
});
END
