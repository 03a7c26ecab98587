settings: { flow: factory }
lanes: [api]

scenes:
  - say: You file a price rise, and call it a clean-up. The claim is tested before any code is written.
    scriptedOnly: true
    acts: [{ submit: SHOP-6 }]
    read: SHOP-6
    expect:
      SHOP-6:
        status: inPlanning
        pushed: false
        trail: [Routed as a chore, This is not a chore, The router asked a question]

  - say: You file a true chore. It needs no specification, and may change no test.
    acts: [{ submit: SHOP-5 }]
    read: SHOP-5
    expect:
      SHOP-5:
        status: codeReview
        verdicts: [pass]
        pushed: false
        trail: [Routed as a chore, testClaim passed, untouchedTests passed, waits for approval]

  - say: That is the one stop, and nothing is pushed yet. You approve the commit.
    acts: [{ comment: SHOP-5, text: '@agent approve' }]
    expect:
      SHOP-5: { status: codeReview, verdicts: [pass], pullRequest: true, pushed: true, trail: [audit passed] }
