# The critic scores each dimension; code computes the total, out of ten, and the verdict.
# To change it, copy this file and name the copy as `rubric` in lanes.config.yaml. See docs/critic.md.
threshold: 8

dimensions:
  - id: correctness
    name: Correctness
    covers: logic, the acceptance criteria, security
    max: 4
    weight: 40
    floor: 3
    levels:
      4: Every criterion is met, edge cases and failures behave well, and nothing that worked before breaks.
      3: Every criterion is met. A rare case is handled poorly, without harm to data or security.
      2: A criterion is unmet, or an input that will occur in practice gives a wrong result.
      1: The main path is wrong, data can be lost, or a security hole is opened.
      0: The change does not do what the ticket asks, only pretends to, or does it in code that no real entry point reaches.

  - id: codeQuality
    name: Code quality
    covers: the repository's patterns, error handling
    max: 3
    weight: 30
    floor: 2
    levels:
      3: The code follows the repository's patterns, reuses what exists, handles errors, and adds nothing unasked.
      2: Sound, with a small duplication, departure from convention or vague error.
      1: Errors are swallowed, existing code is rebuilt, or the design fights the code around it.
      0: A maintainer would have to write it again.

  - id: testCoverage
    name: Test coverage
    covers: unit and integration tests
    max: 2
    weight: 20
    floor: 1
    levels:
      2: Each criterion and failure path has a test that would fail if it broke, or no behaviour changes.
      1: The main path is tested, but an edge case, a failure path or the join between parts is not.
      0: New behaviour has no test, or a test of it would pass with that behaviour broken.

  - id: readability
    name: Readability
    covers: naming, structure
    max: 1
    weight: 10
    floor: 0
    levels:
      1: Names and structure make the intent plain on a first reading.
      0: Misleading names, tangled structure or dead code get in the reader's way.

caps:
  # A blocking finding also caps its own dimension below the floor, and always fails the review.
  blockedTotal: 7
  unmetCriterion: correctness
  # Applies where the lane has a coverage report. The percentage is of the changed lines.
  coverage:
    dimension: testCoverage
    steps:
      - { belowPercent: 80, max: 1 }
      - { belowPercent: 50, max: 0 }
  # The percentage is of the mutants that the change's tests catch. It never takes a score below its floor.
  mutants:
    dimension: testCoverage
    steps:
      - { belowPercent: 60, max: 1 }
