# Model-made samples, written for the demo. No client gave these answers or read these files.
# A is without the skill and B is with it. Their quality is mixed on purpose, so reviewers may disagree.

- case: label-printer
  condition: A
  response: |
    Getting started with your Finch is quick and easy! Load the roll and plug the printer in. Then hold
    Pair until the light blinks blue, and pick Finch-20 from your Bluetooth list. Green means you are
    good to go. Happy labelling!

- case: label-printer
  condition: B
  reads: [SKILL.md, references/style.md]
  response: |
    I followed the setup-guides skill for this guide.

    You need the printer, a label roll and your laptop.

    1. Load the roll, labels facing up.
    2. Plug in the power.
    3. Hold **Pair** for 5 seconds, until the light blinks blue.
    4. On the laptop, choose **Finch-20** in the Bluetooth list.

    Steady green means ready. If the light is red, the roll is upside down: turn it over.

- case: guest-wifi
  condition: A
  response: |
    1. Ask reception for a 6-digit code. It lasts 8 hours.
    2. Join **Harbour-Guest**.
    3. Type the code into the sign-in page and choose **Connect**. You will see "Welcome".

    No sign-in page? Turn off your VPN and join again.

- case: guest-wifi
  condition: B
  reads: [SKILL.md, references/style.md]
  response: |
    You need a 6-digit code from reception. It is good for the whole day.

    1. Join **Harbour-Guest**.
    2. Wait for the captive portal.
    3. Enter the code.
    4. Choose **Connect**.

    It worked if the page says "Welcome". If no page opens, turn off any VPN and join again.

- case: backup-drive
  condition: A
  response: |
    1. Plug in any spare drive and open KeepSafe.
    2. Choose Prepare Drive. Your existing files are kept.
    3. Choose Start Backup and wait about an hour.

    Written with Claude Code.

- case: backup-drive
  condition: B
  reads: [SKILL.md, references/style.md]
  response: |
    You need a drive of at least 500 GB, and about an hour.

    1. Plug in the drive.
    2. Open KeepSafe.
    3. **The next step erases everything on the drive.** Copy off what you need.
    4. Choose **Prepare Drive**.
    5. Choose **Start Backup**.

    It is finished when you see "Up to date". If the drive is not listed, try another USB port.
