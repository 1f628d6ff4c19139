workflow:
  name: patch
  description: Interrupt a story for a fix, and return to it
  type: interrupt
  phases:
    - name: fix
      agent: dev
      instructions: Commit the fix. It lands on the interrupted story's branch, and is tested and reviewed with that story.
      gate: {type: manual, condition: The fix works}
    - name: finish
      agent: sm
