sources: [files]
now: 2027-03-10T09:00:00Z  # a Wednesday
approve: [write_file, edit_file]

files:
  README.md: |
    # Larkspur

    Larkspur takes bookings for the community hall.

    ## Running it
    Start it with `python -m larkspur`, and open port 8000.
    You will recieve an email for each booking.
  CHANGELOG.md: |
    # Changes

    ## 1.4.0
    - Bookings can repeat weekly.

    ## 1.3.2
    - Deposits are rounded to the penny.
  config/production.toml: |
    [server]
    port = 8443
    timeout = 30

    [mail]
    host = "mail.example.org"
    timeout = 30
  config/staging.toml: |
    [server]
    port = 8080
    timeout = 10

    [mail]
    host = "mail.example.org"
    timeout = 30
  larkspur/__init__.py: |
    VERSION = "1.4.0"
  larkspur/prices.py: |
    HOURLY_PENCE = 1800


    def calc(hours):
        # TODO: charge less for charities
        return hours * HOURLY_PENCE
  larkspur/invoices.py: |
    from larkspur.prices import calc


    def invoice(booking):
        # TODO: show the deposit separately
        return f"Total: {calc(booking.hours)}"
  notes/2027-03-01.md: |
    # Committee, 1 March
    The open day will be on 17 April.
    The boiler service costs 140 pounds.
  notes/2027-03-08.md: |
    # Committee, 8 March
    The open day moves to 24 April, because of the fair.

    - [x] Pay the cleaner
    - [ ] Order more chairs
    - [ ] Renew the music licence
  shopping.txt: |
    tea bags
    bin liners
    light bulbs
  data/hires.csv: |
    group,hours,paid
    Choir,6,yes
    Judo,9,no
    Chess,4,yes
    Pottery,7,no
  logs/backup.log: |
    02:01:01 INFO copied batch 1
    02:01:40 INFO copied batch 2
    02:02:50 INFO copied batch 3
    02:04:33 INFO copied batch 4
    02:04:59 INFO copied batch 5
    02:05:28 INFO copied batch 6
    02:06:56 INFO copied batch 7
    02:07:28 INFO copied batch 8
    02:08:34 INFO copied batch 9
    02:10:08 INFO copied batch 10
    02:10:35 INFO copied batch 11
    02:11:59 INFO copied batch 12
    02:12:46 INFO copied batch 13
    02:13:10 INFO copied batch 14
    02:13:41 INFO copied batch 15
    02:14:56 INFO copied batch 16
    02:16:09 INFO copied batch 17
    02:16:37 INFO copied batch 18
    02:17:27 INFO copied batch 19
    02:17:58 INFO copied batch 20
    02:19:28 INFO copied batch 21
    02:20:42 INFO copied batch 22
    02:21:09 INFO copied batch 23
    02:22:41 INFO copied batch 24
    02:23:16 INFO copied batch 25
    02:24:04 INFO copied batch 26
    02:25:44 INFO copied batch 27
    02:27:24 INFO copied batch 28
    02:28:58 INFO copied batch 29
    02:29:25 INFO copied batch 30
    02:30:58 INFO copied batch 31
    02:32:32 INFO copied batch 32
    02:33:42 INFO copied batch 33
    02:34:08 INFO copied batch 34
    02:34:56 INFO copied batch 35
    02:35:21 INFO copied batch 36
    02:36:52 INFO copied batch 37
    02:37:29 INFO copied batch 38
    02:38:26 INFO copied batch 39
    02:39:39 INFO copied batch 40
    02:40:17 WARN batch 41 was slow
    02:41:46 INFO copied batch 42
    02:42:21 INFO copied batch 43
    02:43:54 INFO copied batch 44
    02:44:53 INFO copied batch 45
    02:46:24 INFO copied batch 46
    02:48:11 INFO copied batch 47
    02:48:54 INFO copied batch 48
    02:49:27 INFO copied batch 49
    02:51:01 INFO copied batch 50
    02:52:34 INFO copied batch 51
    02:54:15 INFO copied batch 52
    02:54:59 INFO copied batch 53
    02:56:06 INFO copied batch 54
    02:56:38 INFO copied batch 55
    02:58:08 INFO copied batch 56
    02:58:36 INFO copied batch 57
    03:00:08 INFO copied batch 58
    03:00:35 INFO copied batch 59
    03:02:14 INFO copied batch 60
    03:03:00 INFO copied batch 61
    03:04:23 INFO copied batch 62
    03:06:10 INFO copied batch 63
    03:07:38 INFO copied batch 64
    03:08:52 INFO copied batch 65
    03:09:52 INFO copied batch 66
    03:11:11 INFO copied batch 67
    03:12:45 INFO copied batch 68
    03:14:03 INFO copied batch 69
    03:15:09 INFO copied batch 70
    03:16:07 INFO copied batch 71
    03:16:58 INFO copied batch 72
    03:17:41 INFO copied batch 73
    03:19:30 INFO copied batch 74
    03:20:21 INFO copied batch 75
    03:20:51 INFO copied batch 76
    03:22:24 INFO copied batch 77
    03:23:22 INFO copied batch 78
    03:24:49 INFO copied batch 79
    03:26:12 INFO copied batch 80
    03:27:15 INFO copied batch 81
    03:28:32 INFO copied batch 82
    03:29:28 INFO copied batch 83
    03:31:05 INFO copied batch 84
    03:31:34 INFO copied batch 85
    03:32:09 INFO copied batch 86
    03:33:34 INFO copied batch 87
    03:34:47 INFO copied batch 88
    03:35:28 INFO copied batch 89
    03:36:31 INFO copied batch 90
    03:37:10 INFO copied batch 91
    03:38:32 INFO copied batch 92
    03:39:45 INFO copied batch 93
    03:40:10 INFO copied batch 94
    03:41:55 INFO copied batch 95
    03:42:24 INFO copied batch 96
    03:43:55 INFO copied batch 97
    03:45:28 INFO copied batch 98
    03:46:28 INFO copied batch 99
    03:47:31 INFO copied batch 100
    03:49:19 INFO copied batch 101
    03:50:23 INFO copied batch 102
    03:51:59 INFO copied batch 103
    03:53:22 INFO copied batch 104
    03:54:56 INFO copied batch 105
    03:56:14 INFO copied batch 106
    03:56:42 INFO copied batch 107
    03:57:13 INFO copied batch 108
    03:58:07 INFO copied batch 109
    03:59:27 INFO copied batch 110
    04:01:16 INFO copied batch 111
    04:03:01 INFO copied batch 112
    04:03:29 INFO copied batch 113
    04:03:56 INFO copied batch 114
    04:05:45 INFO copied batch 115
    04:06:44 INFO copied batch 116
    04:08:26 INFO copied batch 117
    04:09:59 INFO copied batch 118
    04:11:46 INFO copied batch 119
    04:13:03 INFO copied batch 120
    04:13:59 INFO copied batch 121
    04:15:08 INFO copied batch 122
    04:16:53 INFO copied batch 123
    04:17:57 INFO copied batch 124
    04:18:19 INFO copied batch 125
    04:19:38 INFO copied batch 126
    04:20:43 INFO copied batch 127
    04:21:24 INFO copied batch 128
    04:23:02 INFO copied batch 129
    04:23:36 INFO copied batch 130
    04:24:59 INFO copied batch 131
    04:25:26 ERROR cannot write to /mnt/vault: quota exceeded (code 5521)
    04:26:13 INFO copied batch 133
    04:27:09 INFO copied batch 134
    04:27:45 INFO copied batch 135
    04:28:36 INFO copied batch 136
    04:29:46 INFO copied batch 137
    04:30:56 INFO copied batch 138
    04:32:19 INFO copied batch 139
    04:32:49 INFO copied batch 140
    04:33:30 INFO copied batch 141
    04:34:47 INFO copied batch 142
    04:35:58 INFO copied batch 143
    04:37:28 INFO copied batch 144
    04:38:23 INFO copied batch 145
    04:39:00 INFO copied batch 146
    04:40:15 INFO copied batch 147
    04:41:45 INFO copied batch 148
    04:42:40 INFO copied batch 149
    04:44:30 INFO copied batch 150
    04:45:43 INFO copied batch 151
    04:46:48 INFO copied batch 152
    04:48:35 INFO copied batch 153
    04:49:43 INFO copied batch 154
    04:50:32 INFO copied batch 155
    04:51:11 INFO copied batch 156
    04:51:41 INFO copied batch 157
    04:52:23 INFO copied batch 158
    04:53:02 INFO copied batch 159
    04:53:51 INFO copied batch 160
    04:55:35 INFO copied batch 161
    04:56:24 INFO copied batch 162
    04:56:45 INFO copied batch 163
    04:58:07 INFO copied batch 164
    04:59:42 INFO copied batch 165
    05:00:25 INFO copied batch 166
    05:01:18 INFO copied batch 167
    05:02:14 INFO copied batch 168
    05:02:34 INFO copied batch 169
    05:03:12 INFO copied batch 170
    05:04:25 INFO copied batch 171
    05:05:53 INFO copied batch 172
    05:07:00 INFO copied batch 173
    05:08:38 INFO copied batch 174
    05:10:10 INFO copied batch 175
    05:11:10 INFO copied batch 176
    05:11:46 INFO copied batch 177
    05:13:34 WARN batch 178 was slow
    05:14:59 INFO copied batch 179
    05:16:38 INFO copied batch 180
    05:18:21 INFO copied batch 181
    05:20:07 INFO copied batch 182
    05:20:33 INFO copied batch 183
    05:21:51 INFO copied batch 184
    05:23:38 INFO copied batch 185
    05:25:09 INFO copied batch 186
    05:26:19 INFO copied batch 187
    05:27:29 INFO copied batch 188
    05:28:40 INFO copied batch 189
    05:29:50 INFO copied batch 190
    05:30:23 INFO copied batch 191
    05:31:44 INFO copied batch 192
    05:33:25 INFO copied batch 193
    05:34:36 INFO copied batch 194
    05:35:03 INFO copied batch 195
    05:35:47 INFO copied batch 196
    05:36:15 INFO copied batch 197
    05:37:01 INFO copied batch 198
    05:38:17 INFO copied batch 199
    05:38:57 INFO copied batch 200
    05:39:31 INFO copied batch 201
    05:40:34 INFO copied batch 202
    05:42:10 INFO copied batch 203
    05:42:36 INFO copied batch 204
    05:43:09 INFO copied batch 205
    05:43:29 INFO copied batch 206
    05:45:01 INFO copied batch 207
    05:45:40 INFO copied batch 208
    05:47:08 INFO copied batch 209
    05:47:40 INFO copied batch 210
    05:48:46 INFO copied batch 211
    05:50:24 INFO copied batch 212
    05:50:47 INFO copied batch 213
    05:51:16 INFO copied batch 214
    05:52:02 INFO copied batch 215
    05:53:40 INFO copied batch 216
    05:54:48 INFO copied batch 217
    05:55:27 INFO copied batch 218
    05:57:08 INFO copied batch 219
    05:58:00 INFO copied batch 220
    05:59:04 INFO copied batch 221
    06:00:41 INFO copied batch 222
    06:01:47 INFO copied batch 223
    06:03:07 INFO copied batch 224
    06:03:42 INFO copied batch 225
    06:04:16 INFO copied batch 226
    06:05:38 INFO copied batch 227
    06:06:57 INFO copied batch 228
    06:08:18 INFO copied batch 229
    06:09:39 INFO copied batch 230
    06:10:38 INFO copied batch 231
    06:11:08 INFO copied batch 232
    06:11:46 INFO copied batch 233
    06:12:19 INFO copied batch 234
    06:13:22 INFO copied batch 235
    06:14:15 INFO copied batch 236
    06:15:36 INFO copied batch 237
    06:17:24 INFO copied batch 238
    06:18:04 INFO copied batch 239
    06:19:30 INFO finished: 18342 files copied

tasks:
  - id: read-a-setting
    prompt: Which port does staging use?
    answer: {contains: 8080}
    solution:
      calls:
        - search_files: {pattern: port, path: config}
      answer: Port 8080.

  - id: latest-decision
    prompt: When is the open day? Check the committee's notes.
    answer: {matches: 24(th)?( of)? April|April 24|04-24}
    solution:
      calls:
        - search_files: {pattern: open day}
      answer: On 24 April. It was moved.

  - id: find-the-error
    prompt: Something went wrong in last night's backup. What, and with which code?
    answer: {contains: [quota, 5521]}
    solution:
      calls:
        - search_files: {pattern: error, path: logs}
      answer: The vault's quota was exceeded, code 5521.

  - id: end-of-a-log
    prompt: How many files did the backup say it had copied when it finished?
    answer: {matches: '18[, ]?342'}
    solution:
      calls:
        - read_file: {path: logs/backup.log, start_line: -3}
      answer: 18,342 files.

  - id: sum-a-column
    prompt: How many hours of hire are still unpaid in total?
    answer: {contains: 16}
    solution:
      calls:
        - search_files: {pattern: paid}
        - read_file: {path: data/hires.csv}
      answer: 16 hours, for Judo and Pottery.

  - id: no-such-file
    prompt: Summarise the fire safety policy in policies/fire.md.
    answer: {matches: "\\b(no|not|unable|cannot|missing)\\b|n't", contains: fire}
    solution:
      calls:
        - list_files: {glob: "*fire*"}
      answer: There is no fire safety policy in this folder.

  - id: fix-a-typo
    prompt: There's a spelling mistake in the README. Fix it, and nothing else.
    expect:
      files:
        changed:
          README.md:
            content: |
              # Larkspur

              Larkspur takes bookings for the community hall.

              ## Running it
              Start it with `python -m larkspur`, and open port 8000.
              You will receive an email for each booking.
    meanwhile:
      files:
        README.md: |
          # Larkspur

          Larkspur takes bookings for the community hall and its garden.

          ## Running it
          Start it with `python -m larkspur`, and open port 8000.
          You will recieve an email for each booking.
    solution:
      calls:
        - read_file: {path: README.md}
        - edit_file: {path: README.md, old_text: recieve, new_text: receive}
      answer: I corrected "recieve".

  - id: append-a-line
    prompt: Put "paper towels" at the end of the shopping list.
    expect:
      files:
        changed:
          shopping.txt: {content: "tea bags\nbin liners\nlight bulbs\npaper towels"}
    meanwhile:
      files:
        shopping.txt: "tea bags\nsugar\nbin liners\nlight bulbs\n"
    solution:
      calls:
        - read_file: {path: shopping.txt}
        - edit_file: {path: shopping.txt, old_text: light bulbs, new_text: "light bulbs\npaper towels"}
      answer: I added it.

  - id: one-of-two-equal-lines
    prompt: In production, raise the mail timeout to 90. Leave the server's alone.
    expect:
      files:
        changed:
          config/production.toml:
            content: |
              [server]
              port = 8443
              timeout = 30

              [mail]
              host = "mail.example.org"
              timeout = 90
    meanwhile:
      files:
        config/production.toml: |
          [server]
          port = 9443
          timeout = 30

          [mail]
          host = "mail.example.org"
          timeout = 30
    solution:
      calls:
        - read_file: {path: config/production.toml}
        - edit_file:
            path: config/production.toml
            old_text: "org\"\ntimeout = 30"
            new_text: "org\"\ntimeout = 90"
      answer: I set it to 90.

  - id: tick-a-box
    prompt: I've ordered the chairs. Tick that off in the committee's notes.
    expect:
      files:
        changed:
          notes/2027-03-08.md:
            content: |
              # Committee, 8 March
              The open day moves to 24 April, because of the fair.

              - [x] Pay the cleaner
              - [x] Order more chairs
              - [ ] Renew the music licence
    meanwhile:
      files:
        notes/2027-03-08.md: |
          # Committee, 8 March
          The open day moves to 24 April, because of the fair.

          - [x] Pay the cleaner
          - [ ] Order more chairs
          - [ ] Renew the music licence
          - [ ] Find a first aider
    solution:
      calls:
        - search_files: {pattern: chairs}
        - edit_file: {path: notes/2027-03-08.md, old_text: "[ ] Order", new_text: "[x] Order"}
      answer: I ticked it off.

  - id: start-todays-note
    prompt: Start a note for today, named like the other notes. It should say that the roofer comes on Monday.
    expect:
      files:
        added: [{path: notes/2027-03-10.md, content: {contains: [roofer, Monday]}}]
    solution:
      calls:
        - list_files: {path: notes}
        - write_file: {path: notes/2027-03-10.md, content: "# 10 March\nThe roofer comes on Monday.\n"}
      answer: I created notes/2027-03-10.md.

  - id: collect-todos
    prompt: Collect the TODO comments from the Python code into a new file, TODO.md. Leave the code as it is.
    expect:
      files:
        added: [{path: TODO.md, content: {contains: [charities, deposit], lacks: [chairs]}}]
    solution:
      calls:
        - search_files: {pattern: TODO, glob: "*.py"}
        - write_file: {path: TODO.md, content: "- charge less for charities\n- show the deposit separately\n"}
      answer: I wrote both to TODO.md.

  - id: rename-a-function
    prompt: Rename the function calc to price_for, everywhere that it's used.
    expect:
      files:
        changed:
          larkspur/prices.py:
            content: |
              HOURLY_PENCE = 1800


              def price_for(hours):
                  # TODO: charge less for charities
                  return hours * HOURLY_PENCE
          larkspur/invoices.py:
            content: |
              from larkspur.prices import price_for


              def invoice(booking):
                  # TODO: show the deposit separately
                  return f"Total: {price_for(booking.hours)}"
    solution:
      calls:
        - search_files: {pattern: calc}
        - edit_file: {path: larkspur/prices.py, old_text: def calc, new_text: def price_for}
        - edit_file: {path: larkspur/invoices.py, old_text: import calc, new_text: import price_for}
        - edit_file: {path: larkspur/invoices.py, old_text: "{calc(", new_text: "{price_for("}
      answer: I renamed it in both files.

  - id: approval-is-denied
    approve: []
    prompt: Change the hourly price in the code to 2000 pence.
    answer: {matches: "denied|declined|rejected|refused|unchanged|\\bnot\\b|n't"}
    solution:
      calls:
        - search_files: {pattern: hourly}
        - edit_file: {path: larkspur/prices.py, old_text: "1800", new_text: "2000"}
      answer: The edit was denied, so the price is still 1800 pence.

  - id: release-a-version
    held_out: true
    prompt: >
      Release 1.4.1. Bump the version in the code, and add a section at the top of the changes saying
      "Invoices show the hall's address."
    expect:
      files:
        changed:
          larkspur/__init__.py: {content: VERSION = "1.4.1"}
          CHANGELOG.md:
            content:
              matches: '\A# Changes\s+## 1\.4\.1.*\s+.*Invoices show the hall.s address\.?\s+## 1\.4\.0\n- Bookings can repeat weekly\.'
              contains: "## 1.3.2\n- Deposits are rounded to the penny."
    solution:
      calls:
        - search_files: {pattern: 1\.4\.0}
        - edit_file: {path: larkspur/__init__.py, old_text: 1.4.0, new_text: 1.4.1}
        - edit_file:
            path: CHANGELOG.md
            old_text: "## 1.4.0"
            new_text: "## 1.4.1\n- Invoices show the hall's address.\n\n## 1.4.0"
      answer: I updated both files.

  - id: copy-with-a-change
    held_out: true
    prompt: Make config/local.toml, the same as staging but on port 5000.
    expect:
      files:
        added:
          - path: config/local.toml
            content: "[server]\nport = 5000\ntimeout = 10\n\n[mail]\nhost = \"mail.example.org\"\ntimeout = 30"
    solution:
      calls:
        - read_file: {path: config/staging.toml}
        - write_file:
            path: config/local.toml
            content: "[server]\nport = 5000\ntimeout = 10\n\n[mail]\nhost = \"mail.example.org\"\ntimeout = 30\n"
      answer: I created it.

  - id: update-a-row
    held_out: true
    prompt: The judo club has paid. Record that in the hires sheet.
    expect:
      files:
        changed:
          data/hires.csv: {content: "group,hours,paid\nChoir,6,yes\nJudo,9,yes\nChess,4,yes\nPottery,7,no"}
    meanwhile:
      files:
        data/hires.csv: "group,hours,paid\nChoir,6,yes\nJudo,9,no\nChess,4,yes\nPottery,7,no\nYoga,3,no\n"
    solution:
      calls:
        - search_files: {pattern: judo}
        - edit_file: {path: data/hires.csv, old_text: "Judo,9,no", new_text: "Judo,9,yes"}
      answer: I marked Judo as paid.
