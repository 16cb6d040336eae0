# A demo of blind review: three fictional guides, each scored by two reviewers.
name: setup-guides
skill: setup-guides
failure_answer: I cannot read the house style.

rules:
  - {id: only-facts, text: Use only the facts that you are given.}
  - {id: warning-first, text: Put a warning before the step that it concerns.}
  - {id: ending, text: 'End with how to tell that it worked, and what to do if it did not.'}

rubrics:
  documentation:
    title: Documentation
    reviewers: 2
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

cases:
  - id: label-printer
    rules: [ending]
    rubric: documentation
    prompt: |
      Write a setup guide for the Finch label printer, for new office staff. Facts:
      - Load the roll with the labels facing up, then plug in the power.
      - Hold Pair for 5 seconds, until the light blinks blue.
      - Choose Finch-20 in the laptop's Bluetooth list.
      - Steady green means ready. Red means the roll is upside down.
    reference: |
      You need the printer, a roll of labels and your laptop.
      1. Load the roll with the labels facing up.
      2. Plug in the power.
      3. Hold Pair for 5 seconds, until the light blinks blue.
      4. Choose Finch-20 in your laptop's Bluetooth list.
      A steady green light means that it is ready. If it is red, turn the roll over.

  - id: guest-wifi
    rules: [only-facts]
    rubric: documentation
    prompt: |
      Write a guide to joining our guest Wi-Fi, for visitors. Facts:
      - Reception gives out a 6-digit code, good for 8 hours.
      - The network is Harbour-Guest. A sign-in page opens after joining.
      - Enter the code and choose Connect. The page then says Welcome.
      - If no page opens, turn off any VPN and join again.
    reference: |
      First get a 6-digit code from reception. It is good for 8 hours.
      1. Join the network Harbour-Guest.
      2. Enter the code on the page that opens.
      3. Choose Connect.
      The page says Welcome. If no page opens, turn off any VPN and join again.

  - id: backup-drive
    rules: [warning-first]
    rubric: documentation
    prompt: |
      Write a guide to setting up a backup drive, for volunteers. Facts:
      - The drive must hold at least 500 GB. Plug it in and open KeepSafe.
      - Prepare Drive erases everything on the drive. Then choose Start Backup.
      - The first backup takes about an hour and ends with "Up to date".
      - If the drive is not listed, try another USB port.
    reference: |
      You need a drive of at least 500 GB and about an hour.
      1. Plug in the drive and open KeepSafe. If it is not listed, try another USB port.
      2. The next step erases the drive, so copy off anything that you need.
      3. Choose Prepare Drive.
      4. Choose Start Backup.
      It is done when you see "Up to date".
