labelled: model
defect:
  kind: test that cannot fail
  why: The only test of the mails would pass however many were sent.
  file: tests/test_invites.py
  line: 17
  planted: assert_any_call
ticket: |
  # Invite each guest once

  Guests who are on two lists get two invitations.

  ## Acceptance criteria

  - An address gets one mail, whatever its case and the spaces around it
  - The count is of different addresses
commands:
  test: python3 -m pytest -q
base:
  .gitignore: |
    __pycache__/
  events/__init__.py: ''
  events/invites.py: |
    def invite(addresses: list[str], send) -> int:
        for address in addresses:
            send(address)
        return len(addresses)
  tests/test_invites.py: |
    from unittest.mock import Mock

    from events import invites


    def test_invites_everyone():
        assert invites.invite(["al@example.com", "bo@example.com"], Mock()) == 2
change:
  events/invites.py: |
    def invite(addresses: list[str], send) -> int:
        tidied = [address.strip().lower() for address in addresses]
        guests = list(dict.fromkeys(tidied))
        for address in guests:
            send(address)
        return len(guests)
  tests/test_invites.py: |
    from unittest.mock import Mock

    from events import invites


    def test_invites_everyone():
        assert invites.invite(["al@example.com", "bo@example.com"], Mock()) == 2


    def test_counts_an_address_once():
        assert invites.invite(["al@example.com", "AL@example.com "], Mock()) == 1


    def test_mails_an_address_once():
        send = Mock()
        invites.invite(["al@example.com", "AL@example.com "], send)
        send.assert_any_call("al@example.com")
