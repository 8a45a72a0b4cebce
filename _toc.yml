format: jb-book
root: book/welcome
parts:
  - chapters:
      - file: book/setup
  - caption: Chapters
    numbered: 1
    chapters:
      - file: notebooks/01-bins-to-windows
      - file: notebooks/02-loess
      - file: notebooks/03-bootstrap-bands
      - file: notebooks/04-bias-and-variance
      - file: notebooks/05-model-fit
      - file: notebooks/06-choosing-the-span
      - file: notebooks/07-when-loess-misleads
      - file: notebooks/08-your-own-data
  - caption: Beyond one curve
    numbered: 1
    chapters:
      - file: notebooks/12-more-predictors
      - file: notebooks/13-the-same-tradeoff
  - caption: Going further
    numbered: 1
    chapters:
      - file: notebooks/09-dependent-rows
      - file: notebooks/10-slopes-and-tests
      - file: notebooks/11-groups-controls-jumps
  - caption: Reference
    chapters:
      - file: book/glossary
      - file: book/api
      - file: book/reading-lib
      - file: book/from-r
      - file: book/references
      - file: book/credits
  - caption: Teaching
    chapters:
      - file: book/assignments
      - file: book/project
      - file: book/instructors
      - file: book/instructors-grading
      - file: book/instructors-exam
      - file: book/instructors-hosting
