settings: { flow: factory }
lanes: [api]

scenes:
  - say: You file an incident. Three writers race, code weeds out the unfit, and an arbiter picks.
    acts: [{ submit: SHOP-7 }]
    read: SHOP-7
    expect:
      SHOP-7:
        status: codeReview
        verdicts: [pass]
        pushed: false
        trail:
          - Routed as a hotfix
          - 2 of 3 fixes qualified
          - The "smallest" fix is out
          - The arbiter chose a fix
          - The retrospective specification is
          - waits for approval

  - say: That is the one stop, and nothing is pushed yet. You approve the commit.
    acts: [{ comment: SHOP-7, text: '@agent approve' }]
    expect:
      SHOP-7:
        status: codeReview
        verdicts: [pass]
        pullRequest: true
        pushed: true
        trail: [audit passed]
