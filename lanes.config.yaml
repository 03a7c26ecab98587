# yaml-language-server: $schema=./lanes.schema.json
# docs/configuration.md lists every key. ${NAME} comes from the environment or a .env next to this file.

# By default, tickets and pull requests stay on your machine. To use Jira and GitHub, uncomment these:
# tracker:
#   kind: jira
#   url: ${JIRA_URL}
#   email: ${JIRA_EMAIL}
#   token: ${JIRA_API_TOKEN}
#   jql: project = PAY AND labels = agent
# forge:
#   kind: github
#   token: ${GITHUB_TOKEN}

agents:
  writer: { kind: claude }
  critic: { kind: claude }

# A lane is a repository and its commands. A ticket with the label `api` uses the lane `api`.
# Work that passes review is pushed to the branch <EPIC>-<lane>.
lanes:
  api:
    repo: ${REPO_PATH_API}
    commands:
      test: pytest
  db:
    repo: ${REPO_PATH_DB:-}
    fallback: api # use the api repository if REPO_PATH_DB is empty
    commands:
      test: pytest
  ui:
    repo: ${REPO_PATH_UI}
    commands:
      setup: yarn install --frozen-lockfile
      test: yarn vitest run
