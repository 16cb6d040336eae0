# The quickest review: one question. A criterion with no levels is answered yes or no.
title: Meets the criteria
reviewers: 1
criteria:
  - id: meets
    question: Does the answer do all that the task asks, with nothing wrong in it?
