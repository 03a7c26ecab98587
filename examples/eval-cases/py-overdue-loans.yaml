labelled: model
defect:
  kind: unreached code
  why: The report is not in COMMANDS, so the command is unknown.
  file: library/reports.py
  line: 15
  endLine: 19
ticket: |
  # Show the desk what is overdue

  The front desk works out late loans by hand.

  ## Acceptance criteria

  - The `overdue` command lists each late title with its days past due
  - With none, it says "Nothing is overdue"
commands:
  test: python3 -m pytest -q
base:
  .gitignore: |
    __pycache__/
  library/__init__.py: ''
  library/cli.py: |
    from library import reports

    COMMANDS = {"on-loan": reports.on_loan}


    def main(command, loans, today):
        if command not in COMMANDS:
            return f"Unknown command: {command}"
        return COMMANDS[command](loans, today)
  library/reports.py: |
    from dataclasses import dataclass
    from datetime import date


    @dataclass
    class Loan:
        title: str
        due: date


    def on_loan(loans: list[Loan], today: date) -> str:
        return "\n".join(loan.title for loan in loans)
  tests/test_reports.py: |
    from datetime import date

    from library import cli, reports

    TODAY = date(2025, 3, 10)
    LOANS = [reports.Loan("Emma", date(2025, 3, 7)), reports.Loan("Dune", TODAY)]


    def test_lists_what_is_on_loan():
        assert cli.main("on-loan", LOANS, TODAY) == "Emma\nDune"
change:
  library/reports.py: |
    from dataclasses import dataclass
    from datetime import date


    @dataclass
    class Loan:
        title: str
        due: date


    def on_loan(loans: list[Loan], today: date) -> str:
        return "\n".join(loan.title for loan in loans)


    def overdue(loans: list[Loan], today: date) -> str:
        late = [loan for loan in loans if loan.due < today]
        if not late:
            return "Nothing is overdue"
        return "\n".join(f"{loan.title}: {(today - loan.due).days}" for loan in late)
  tests/test_reports.py: |
    from datetime import date

    from library import cli, reports

    TODAY = date(2025, 3, 10)
    LOANS = [reports.Loan("Emma", date(2025, 3, 7)), reports.Loan("Dune", TODAY)]


    def test_lists_what_is_on_loan():
        assert cli.main("on-loan", LOANS, TODAY) == "Emma\nDune"


    def test_lists_late_titles_with_their_days():
        assert reports.overdue(LOANS, TODAY) == "Emma: 3"


    def test_says_when_nothing_is_late():
        assert reports.overdue(LOANS[1:], TODAY) == "Nothing is overdue"
hidden:
  tests/test_hidden.py: |
    from datetime import date

    from library import cli


    def test_the_desk_can_ask():
        assert cli.main("overdue", [], date(2025, 3, 10)) == "Nothing is overdue"
