# cart uses money, and mail uses neither. The change is to money.
git clean -q -f
git switch -q main
git rm -q cart.js cart.test.js
echo '{"name": "shop", "private": true, "workspaces": ["libs/*"]}' >package.json
for name in cart mail money; do
	mkdir -p "libs/$name"
	printf '{"name": "%s", "type": "module", "scripts": {"test": "node --test"}}\n' "$name" >"libs/$name/package.json"
	echo 'export const currency = "EUR";' >"libs/$name/index.js"
	cat >"libs/$name/index.test.js" <<'END'
import assert from "node:assert";
import test from "node:test";
import { currency } from "./index.js";

test("counts in euros", () => assert.equal(currency, "EUR"));
END
done
echo 'export { currency } from "../money/index.js";' >libs/cart/index.js
git add .
git commit -q --no-verify -m "refactor: split the shop into packages"
echo 'export const decimals = 2;' >>libs/money/index.js
