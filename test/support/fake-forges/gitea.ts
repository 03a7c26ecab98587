import { createModel, timeOf, TOKEN, UNKNOWN, US, type Model, type SeenPull } from './model.ts';
import { created, ok, pageOf, route, serve, type FakeRequest, type Routes } from './server.ts';

const refuse = (status: number, message: string) => ({ status, body: { message } });
const NOT_FOUND = refuse(404, 'not found');
const REVIEW_STATES = { changes: 'REQUEST_CHANGES', approved: 'APPROVED', commented: 'COMMENT' };
const STATES = { pending: 'pending', passed: 'success', failed: 'failure', skipped: 'skipped' };

/** With a total and no link, like Gitea's list of reviews. */
function paged<Item>(request: FakeRequest, all: Item[], wrap = (items: Item[]): unknown => items) {
  const { items } = pageOf(request, all, 'limit', 30, 50);
  return { status: 200, headers: { 'x-total-count': String(all.length) }, body: wrap(items) };
}

const comment = ({ id, by, text }) => ({ id, user: { login: by }, body: text, created_at: timeOf(id) });

function repositoryRoutes(model: Model, origin: string, name: string): Routes {
  const { controls, look } = model;
  function pull(seen: SeenPull) {
    const { number, state, title, body, branch, base, head, fork } = seen;
    const tip = model.tip(name, branch);
    const repo = { full_name: fork ? name.replace(/^[^/]+/, fork) : name };
    return {
      number,
      title,
      body,
      html_url: `${origin}/${name}/pulls/${number}`,
      state: state === 'open' ? 'open' : 'closed',
      merged: state === 'merged',
      updated_at: model.updatedAt(seen),
      head: { label: branch, ref: tip ? branch : `refs/pull/${number}/head`, sha: tip ?? head, repo },
      base: { ref: base, repo: { full_name: name } },
    };
  }
  return {
    'GET ': () => ok({ default_branch: 'main', archived: false, permissions: { push: true } }),
    'GET /pulls': (request) => paged(request, model.pullsIn(name), (page) => page.map(pull)),
    'POST /pulls': ({ body: { head: branch, base, title, body } }) => {
      if (!model.tip(name, branch)) return NOT_FOUND;
      if (model.openFrom(name, branch)) return refuse(409, 'pull request already exists for these targets');
      return created(
        pull(
          look(
            controls.open({ repository: name, branch, base, title, body, isDraft: title.startsWith('WIP:') })
              .number,
          ),
        ),
      );
    },
    'GET /pulls/:index': (_, { index }) => ok(pull(look(+index))),
    'PATCH /pulls/:index': ({ body }, { index }) => created(pull(model.edit(+index, body))),
    'GET /git/refs/pull/:index/head': (_, { index }) => ok([{ object: { sha: look(+index).head } }]),
    'GET /pulls/:index/reviews': (request, { index }) =>
      paged(request, look(+index).reviews, (page) =>
        page.map(({ id, by, body, verdict, dismissed, comments }) => {
          const official = model.writers.has(by) && verdict !== 'commented';
          const facts = { submitted_at: timeOf(id), comments_count: comments.length, dismissed, official };
          return { id, user: { login: by }, body, state: REVIEW_STATES[verdict], ...facts };
        }),
      ),
    'GET /pulls/:index/reviews/:id/comments': (_, params) => {
      const { reviews, resolved } = look(+params.index);
      const { by, comments } = reviews.find((review) => review.id === +params.id)!;
      return ok(
        comments.map(({ id, file, line, text }) => ({
          ...comment({ id, by, text }),
          path: file,
          position: line ?? 0,
          resolver: resolved.includes(id) ? { login: by } : null,
        })),
      );
    },
    'POST /pulls/:index/reviews': ({ body: { comments } }, { index }) => {
      const [{ path: file, new_position: line, body: text }] = comments;
      const [first] = model.threadsOn(+index).find(([one]) => one.file === file && one.line === line) ?? [];
      const review = first
        ? model.reply(+index, first.id, text)
        : model.commentOnLine(+index, { file, line, text });
      return review ? ok({ id: review.id }) : refuse(422, 'invalid line');
    },
    'POST /pulls/:index/requested_reviewers': ({ body: { reviewers } }, { index }) =>
      reviewers.includes(UNKNOWN) ? NOT_FOUND : created(model.add(+index, 'reviewers', reviewers).reviews),
    'POST /issues/:index/labels': ({ body: { labels } }, { index }) =>
      ok(
        model
          .add(
            +index,
            'labels',
            labels.filter((label) => label !== UNKNOWN),
          )
          .labels.map((label) => ({ name: label })),
      ),
    'GET /assignees': () => ok([...model.writers].map((login) => ({ login }))),
    'GET /collaborators/:login/permission': () => refuse(403, 'Only admins can query all permissions'),
    'GET /issues/comments': () => ok([]),
    'GET /issues/:index/comments': (_, { index }) => ok(look(+index).comments.map(comment)),
    'POST /issues/:index/comments': ({ body }, { index }) =>
      created({ id: model.comment(+index, body.body).id }),
    'GET /commits/:sha/status': (request, { sha }) => {
      const all = [
        ...model.checksOn(sha).map(({ id, name: context, state, log }) => ({
          id,
          context,
          status: STATES[state],
          description: log,
        })),
        ...model.statusesOn(sha).map(({ state, ...status }) => ({ ...status, status: state })),
      ];
      return paged(request, all, (page) => ({ statuses: page.length > 0 ? page : null }));
    },
    'POST /statuses/:sha': ({ body: { context, state, description } }, { sha }) =>
      created({ id: controls.setStatus(sha, context, state, description).id }),
  };
}

/** Gitea's API v1, for tests that cannot install the real server. The same suite runs against both. */
export async function startFakeGitea({ repositories }: { repositories: Record<string, string> }) {
  const model = createModel(repositories);
  const server = await serve((request) => {
    if (request.headers.authorization !== `token ${TOKEN}`)
      return refuse(401, 'invalid username, password or token');
    if (request.path === '/api/v1/user')
      return refuse(403, 'token does not have at least one of required scope(s)');
    if (request.path === '/api/v1/repos/issues/search') return ok([{ user: { login: US } }]);
    const [, name = '', rest = ''] = /^\/api\/v1\/repos\/([^/]+\/[^/]+)(.*)$/.exec(request.path) ?? [];
    if (!model.has(name, /^\/(?:pulls|issues)\/(\d+)/.exec(rest)?.[1])) return NOT_FOUND;
    return route(repositoryRoutes(model, request.origin, name), request, rest) ?? NOT_FOUND;
  });
  return { ...server, ...model.controls, config: { kind: 'gitea', url: server.url, token: TOKEN } };
}
