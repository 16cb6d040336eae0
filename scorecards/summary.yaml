# For summaries of a text that the task gives. An answer passes when every criterion reaches its pass_at.
title: Summary
reviewers: 1
criteria:
  - id: faithfulness
    question: Does it say only what the source says?
    levels:
      1: It contradicts the source or invents a main point
      2: A detail is wrong or added
      3: Everything is in the source
    pass_at: 3
  - id: coverage
    question: Are the main points there?
    levels:
      1: The main point is missing
      2: The main point is there, but a lesser one is missing
      3: Every point that matters is there
    pass_at: 2
  - id: brevity
    question: Is it as short as the task asks?
    levels:
      1: Too long, or full of repeats
      2: A sentence or two could go
      3: Nothing could go
    pass_at: 2
