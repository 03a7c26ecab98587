labelled: model
clean: true
ticket: |
  # Show the committee which plots are free

  The waiting list is long, and nobody knows what is free.

  ## Acceptance criteria

  - The `vacant` command lists the free plots by number, lowest first
  - With none, it says "All plots are let"
commands:
  test: python3 -m pytest -q
base:
  .gitignore: |
    __pycache__/
  garden/__init__.py: ''
  garden/cli.py: |
    from garden import reports


    def main(command, plots):
        report = getattr(reports, f"command_{command}", None)
        return report(plots) if report else f"Unknown command: {command}"
  garden/reports.py: |
    from dataclasses import dataclass


    @dataclass
    class Plot:
        number: int
        tenant: str | None


    def command_tenants(plots: list[Plot]) -> str:
        return "\n".join(plot.tenant for plot in plots if plot.tenant)
  tests/test_reports.py: |
    from garden import cli, reports

    PLOTS = [reports.Plot(9, None), reports.Plot(2, "Ines"), reports.Plot(4, None)]


    def test_lists_the_tenants():
        assert cli.main("tenants", PLOTS) == "Ines"
change:
  garden/reports.py: |
    from dataclasses import dataclass


    @dataclass
    class Plot:
        number: int
        tenant: str | None


    def command_tenants(plots: list[Plot]) -> str:
        return "\n".join(plot.tenant for plot in plots if plot.tenant)


    def command_vacant(plots: list[Plot]) -> str:
        free = sorted(plot.number for plot in plots if not plot.tenant)
        if not free:
            return "All plots are let"
        return "\n".join(str(number) for number in free)
  tests/test_reports.py: |
    from garden import cli, reports

    PLOTS = [reports.Plot(9, None), reports.Plot(2, "Ines"), reports.Plot(4, None)]


    def test_lists_the_tenants():
        assert cli.main("tenants", PLOTS) == "Ines"


    def test_lists_free_plots_in_order():
        assert reports.command_vacant(PLOTS) == "4\n9"


    def test_says_when_none_is_free():
        assert reports.command_vacant([PLOTS[1]]) == "All plots are let"
hidden:
  tests/test_hidden.py: |
    from garden import cli, reports


    def test_the_committee_can_ask():
        assert cli.main("vacant", [reports.Plot(10, None), reports.Plot(9, None)]) == "9\n10"
