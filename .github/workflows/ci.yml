# This leaves out test/real/*-contract.test.ts, which need the vendors' API descriptions. A clone has none.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  quick:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        node: ['20.19', '24']
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: '${{ matrix.node }}', cache: npm }
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm start

  stories:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: '20.19', cache: npm }
      - run: npm ci
      - run: npm run test:stories

  real:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # .ci/install-tools installs Debian's packages, and the tests make namespaces and mounts of their own.
    container:
      image: node:20-bookworm
      options: --privileged --init
    defaults:
      run: { shell: bash }
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: mamba-org/setup-micromamba@v2
        with: { micromamba-binary-path: /usr/local/bin/micromamba, init-shell: none }
      - run: git config --system --add safe.directory "$PWD"
      - run: npm ci
      - run: |
          tool_variables=$(bash .ci/install-tools)
          eval "$tool_variables"
          sh scripts/loopback-only.sh npm run test:real -- --exclude 'test/real/*-contract.test.ts'
