workflow:
  name: plan
  description: Scout, plan with the user, then workers, a review and a checklist
  phases:
    - name: setup
      agent: sm
    - name: look
      agent: sm
      instructions: >-
        Take a quick look at the project, and change nothing. In your assessment, say what the scout should find out.
      gate: {type: quick_look}
      next: scout
      next_on: {skip-scout: plan}
    - name: scout
      agent: scout
      instructions: >-
        Commit {folder}/scout-context.md and nothing else: the files that matter, each by its path,
        how they fit together, the conventions, and the traps.
      gate: {type: scout_context}
    - name: plan
      agent: planner
      interactive: true
      instructions: |
        With a person: Work out together what is wanted.
        Compare two or three approaches, then run a premortem: it has failed, so why?
        For facts, git pf consult scout QUESTION, or git pf consult researcher QUESTION.
        Commit {folder}/plan.md and no code. Give each task a code example in a fence: git pf task add TEXT --action TEXT,
        or <task><name>…</name><files>…</files><action>…</action></task> in plan.md.
        If the scope has grown past what was scouted, leave with git pf next --on scope-changed.
      gate: {type: plan_written}
      next: go-ahead
      next_on: {scope-changed: rescout}
    - name: rescout
      agent: scout
      instructions: The plan reaches past what was scouted. Add what is missing to {folder}/scout-context.md, and commit it.
      gate: {type: scout_context}
    - name: go-ahead
      agent: planner
      instructions: A person reads {folder}/plan.md, and answers the checkpoint. Change nothing meanwhile.
      gate: {type: go_ahead}
      next: work
      next_on: {revise: plan}
    - name: work
      agent: worker
      instructions: Do the first open task, following the plan. Commit it with --task, and close it. The tests must pass.
      gate: {type: tests_pass}
    - name: review
      agent: reviewer
      instructions: >-
        Read the change against the plan. Commit your review as {folder}/review.md first, and then approve or reject,
        citing a path:line of the work. Give each finding with --finding: a P0 or P1 becomes a task.
      gate: {type: approval}
    - name: triage
      agent: sm
      instructions: >-
        Change no file. In your assessment, note the P2 findings that are left.
        If one cannot wait, git pf task add TEXT, then git pf reopen --to work --reason TEXT.
      gate: {type: plan_checklist}
    - name: finish
      agent: sm
