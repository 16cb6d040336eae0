# For guides, how-tos and reference pages. An answer passes when every criterion reaches its pass_at.
title: Documentation
reviewers: 1
criteria:
  - id: accuracy
    question: Is every statement true to the facts given?
    levels:
      1: Mostly wrong or made up
      2: An error would stop or mislead the reader
      3: Small slips that do no harm
      4: Everything agrees with the facts
    pass_at: 3
  - id: completeness
    question: Can the reader finish the job with this alone?
    levels:
      1: Most of what is needed is missing
      2: A needed step or warning is missing
      3: All that is needed is there
      4: It also says how to tell that it worked, and what to do if not
    pass_at: 3
  - id: clarity
    question: Can the intended reader follow it at first reading?
    levels:
      1: Hard to follow at all
      2: The order or the wording makes the reader guess
      3: Clear, with a little padding or jargon
      4: Plain, in order, and nothing to skip
    pass_at: 3
