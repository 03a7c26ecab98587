# In each scene the demo acts as the person, then the engine works until nothing is due.
settings: { flow: staged }
lanes: [api, ui]

scenes:
  - say: You file three tickets. Each gets a plan, and waits for you.
    acts: [{ submit: SHOP-1 }, { submit: SHOP-2 }, { submit: SHOP-3 }]
    expect:
      SHOP-1: { status: inPlanning }
      SHOP-2: { status: inPlanning }
      SHOP-3: { status: inPlanning }

  - say: You approve the plan for SHOP-1, a label in the basket.
    acts: [{ approve: SHOP-1 }]
    expect:
      SHOP-1: { status: codeReview, verdicts: [pass], pullRequest: true }

  - say: You approve the plan for SHOP-2, free shipping from $50.
    acts: [{ approve: SHOP-2 }]
    expect:
      SHOP-2: { status: codeReview, verdicts: [fail, pass], pullRequest: true }

  - say: You approve the plan for SHOP-3, paying in instalments.
    acts: [{ approve: SHOP-3 }]
    expect:
      SHOP-3: { status: escalated, verdicts: [fail, fail, fail] }

  - say: You fix SHOP-3 on its branch, push, and comment @critic.
    scriptedOnly: true
    acts:
      - { fix: SHOP-3, subject: Spread the spare cents }
      - { comment: SHOP-3, text: '@critic' }
    expect:
      SHOP-3: { status: codeReview, verdicts: [fail, fail, fail, pass], pullRequest: true }

  - say: You file SHOP-8, a shorter label for a large basket.
    scriptedOnly: true
    acts: [{ submit: SHOP-8 }]
    expect:
      SHOP-8: { status: inPlanning }

  - say: You approve its plan. The writer breaks the label of a small basket, and edits an old test to fit.
    scriptedOnly: true
    acts: [{ approve: SHOP-8 }]
    read: SHOP-8
    expect:
      SHOP-8: { status: inPlanning, trail: [checks passed, rewrites what existing tests expect] }

  - say: Running the old test stopped it. Would a critic have? You comment "@critic only", and it is fooled.
    scriptedOnly: true
    acts: [{ comment: SHOP-8, text: '@critic only' }]
    expect:
      SHOP-8: { status: inPlanning, verdicts: [pass] }

  - say: You refuse the change to the test.
    scriptedOnly: true
    acts: [{ comment: SHOP-8, text: '@agent reject A basket of three must still read "3 items".' }]
    expect:
      SHOP-8: { status: inPlanning, verdicts: [pass] }

  - say: You approve a plan that lets no old test change.
    scriptedOnly: true
    acts: [{ approve: SHOP-8 }]
    expect:
      SHOP-8: { status: codeReview, verdicts: [pass, pass], pullRequest: true, trail: [mutants passed] }
