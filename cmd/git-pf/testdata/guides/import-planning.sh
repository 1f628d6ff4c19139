phase=.planning/phases/01-checkout
mkdir -p $phase
printf '# Roadmap\n\n### Phase 1: Checkout\n\n**Goal:** Customers can pay for a cart.\n' >.planning/ROADMAP.md
printf -- '---\nphase: 01-checkout\nplan: 01\n---\n\n<objective>\nAdd up a cart\n</objective>\n' >$phase/01-01-PLAN.md
printf -- '---\nphase: 01-checkout\nplan: 02\n---\n\n<objective>\nTake card payments\n</objective>\n' >$phase/01-02-PLAN.md
echo 'The cart adds up.' >$phase/01-01-SUMMARY.md
echo 'Phase 1 is under way.' >.planning/STATE.md
git add .planning
git commit -q -m "Plan the checkout"
git pf init
