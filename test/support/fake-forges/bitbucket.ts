import { createModel, timeOf, TOKEN, UNKNOWN, US, type Model, type SeenPull } from './model.ts';
import { created, ok, pageOf, route, serve, type FakeRequest, type Routes } from './server.ts';

const refuse = (status: number, message: string) => ({ status, body: { type: 'error', error: { message } } });
const NOT_FOUND = refuse(404, 'Resource not found');
const PULL_STATES = { open: 'OPEN', merged: 'MERGED', closed: 'DECLINED' };
const GATE_STATES = { SUCCESSFUL: 'success', INPROGRESS: 'pending', FAILED: 'failure' };
const LOGINS = [`Bearer ${TOKEN}`, `Basic ${btoa(`dev@example.com:${TOKEN}`)}`];

const user = (login: string) => ({
  uuid: `{${login}}`,
  nickname: login,
  display_name: login,
  type: login.endsWith('[bot]') ? 'app_user' : 'user',
});
const buildState = (state: string) =>
  ({ pending: 'INPROGRESS', success: 'SUCCESSFUL', passed: 'SUCCESSFUL' })[state] ?? 'FAILED';

function paged(request: FakeRequest, all: unknown[]) {
  const { items, next } = pageOf(request, all, 'pagelen', 10, 50);
  return ok({ values: items, size: all.length, next });
}

function repositoryRoutes(
  model: Model,
  origin: string,
  name: string,
  { defaultReviewers, refnames },
): Routes {
  const { controls, look } = model;
  const listed = ({ number, state, title, body, branch, base, head, fork }: SeenPull) => ({
    id: number,
    state: PULL_STATES[state],
    title,
    description: body,
    links: { html: { href: `${origin}/${name}/pull-requests/${number}` } },
    source: {
      branch: { name: branch },
      commit: { hash: head.slice(0, 12) },
      repository: { full_name: fork ? name.replace(/^[^/]+/, fork) : name },
    },
    destination: { branch: { name: base }, repository: { full_name: name } },
  });
  function pull(seen: SeenPull) {
    const participants = model.verdictsOn(seen.number).map(({ by, verdict }) => ({
      user: user(by),
      role: model.writers.has(by) ? 'REVIEWER' : 'PARTICIPANT',
      state: verdict === 'changes' ? 'changes_requested' : 'approved',
    }));
    const reviewers = [
      ...participants.filter(({ role }) => role === 'REVIEWER').map((one) => one.user),
      ...seen.reviewers.map(user),
    ];
    return { ...listed(seen), updated_on: model.updatedAt(seen), participants, reviewers };
  }
  const comment = (id: number, by: string, raw: string, more = {}) => ({
    id,
    user: user(by),
    content: { raw },
    created_on: timeOf(id),
    ...more,
  });

  return {
    'GET ': () => ok({ full_name: name }),
    'GET /pullrequests': (request) => {
      const states = request.query.has('state') ? request.query.getAll('state') : ['OPEN'];
      const branch = /^source\.branch\.name\s*=\s*(".*")$/.exec(request.query.get('q') ?? '')?.[1];
      const pulls = model.pullsIn(name).filter((one) => !branch || one.branch === JSON.parse(branch));
      return paged(
        request,
        pulls.map(listed).filter(({ state }) => states.includes(state)),
      );
    },
    'POST /pullrequests': ({
      body: { source, destination, title, description: body, draft: isDraft, reviewers = [] },
    }) => {
      const asked = reviewers.map(({ uuid }) => uuid.slice(1, -1));
      if (asked.includes(US) || asked.includes(UNKNOWN))
        return refuse(400, 'reviewers: Malformed reviewers list');
      const [branch, base] = [source.branch.name, destination.branch.name];
      if (!model.tip(name, branch)) return refuse(400, `source: branch not found: ${branch}`);
      // A second one for the same branch updates the first.
      const { number } =
        model.openFrom(name, branch) ?? controls.open({ repository: name, branch, base, title, isDraft });
      model.add(number, 'reviewers', asked);
      return created(pull(model.edit(number, { title, body })));
    },
    'GET /effective-default-reviewers': (request) =>
      paged(
        request,
        defaultReviewers.map((login) => ({
          type: 'default_reviewer',
          reviewer_type: 'repository',
          user: user(login),
        })),
      ),
    'GET /pullrequests/:id': (_, { id }) => ok(pull(look(+id))),
    'PUT /pullrequests/:id': ({ body: { title, description, reviewers = [] } }, { id }) => {
      controls.pullRequests[+id - 1].reviewers = reviewers.map(({ uuid }) => uuid.slice(1, -1));
      return ok(pull(model.edit(+id, { title, body: description })));
    },
    'GET /pullrequests/:id/activity': (request, { id }) =>
      paged(
        request,
        model.verdictsOn(+id).map((review) => ({
          [review.verdict === 'changes' ? 'changes_requested' : 'approval']: {
            user: user(review.by),
            date: timeOf(review.id),
          },
        })),
      ),
    'GET /pullrequests/:id/comments': (request, params) => {
      const { comments, reviews, resolved } = look(+params.id);
      const all = [
        ...comments.map(({ id, by, text }) => comment(id, by, text)),
        ...reviews.flatMap(({ id, by, body, comments: inline }) => [
          ...inline.map((one) =>
            comment(one.id, by, one.text, {
              inline: { path: one.file, to: one.line, from: null },
              parent: one.inReplyTo && { id: one.inReplyTo },
              resolution: resolved.includes(one.id) ? {} : null,
            }),
          ),
          ...(body ? [comment(id - 1, by, body)] : []),
        ]),
      ];
      return paged(
        request,
        all.toSorted((a, b) => a.id - b.id),
      );
    },
    'POST /pullrequests/:id/comments': ({ body: { content, parent, inline } }, { id }) => {
      if (!parent && !inline) return created({ id: model.comment(+id, content.raw).id });
      const review = parent
        ? model.reply(+id, parent.id, content.raw)
        : model.commentOnLine(+id, { file: inline.path, line: inline.to, text: content.raw });
      return review ? created({ id: review.comments[0].id }) : refuse(400, 'Bad request');
    },
    'GET /commit/:hash': (_, { hash }) => {
      const head = model.pullsIn(name).find((one) => one.head.startsWith(hash))?.head;
      return head ? ok({ hash: head }) : NOT_FOUND;
    },
    'GET /commit/:hash/statuses': (request, { hash }) =>
      paged(request, [
        ...model.checksOn(hash).map(({ id, name: key, state }) => {
          const url = `${origin}/${name}/pipelines/results/${id}`;
          return { key, name: key, state: buildState(state), url, updated_on: timeOf(id) };
        }),
        ...model.statusesOn(hash).map(({ id, context: key, state, description }) => {
          return {
            key,
            state: buildState(state),
            description,
            refname: refnames.get(id),
            url: origin,
            updated_on: timeOf(id),
          };
        }),
      ]),
    'POST /commit/:hash/statuses/build': ({ body: { key, state, description, url, refname } }, { hash }) => {
      if (!url || !GATE_STATES[state] || key.length > 40) return refuse(400, 'Bad request');
      refnames.set(controls.setStatus(hash, key, GATE_STATES[state], description).id, refname);
      return created({ key });
    },
    'GET /pipelines/:id/steps/': (request, { id }) =>
      paged(request, [{ uuid: '{step}', state: { result: { name: buildState(model.check(+id)!.state) } } }]),
    'GET /pipelines/:id/steps/:step/log': (_, { id }) => ok(model.check(+id)?.log),
  };
}

/** Bitbucket Cloud's API 2.0 as its documentation describes it. */
export async function startFakeBitbucket({ repositories }: { repositories: Record<string, string> }) {
  const model = createModel(repositories);
  const own = { defaultReviewers: [], refnames: new Map() };
  const server = await serve((request) => {
    if (!LOGINS.includes(request.headers.authorization ?? ''))
      return refuse(401, 'Token is invalid or expired');
    if (/^\/2\.0\/workspaces\/[^/]+\/permissions\/repositories\//.test(request.path)) {
      return paged(
        request,
        [...model.writers].map((login) => ({ user: user(login), permission: 'write' })),
      );
    }
    if (request.path === '/2.0/user') return ok(user(US));
    if (request.path.endsWith('/members'))
      return paged(
        request,
        ['reviewer', US].map((login) => ({ user: user(login) })),
      );
    const [, name = '', rest = ''] = /^\/2\.0\/repositories\/([^/]+\/[^/]+)(.*)$/.exec(request.path) ?? [];
    if (!model.has(name, /^\/pullrequests\/(\d+)/.exec(rest)?.[1])) return NOT_FOUND;
    return route(repositoryRoutes(model, request.origin, name, own), request, rest) ?? NOT_FOUND;
  });
  /** A pull request shows only the statuses that name its branch. */
  const gateShownOn = (number: number) => {
    const { head, branch } = model.look(number);
    return model.statusesOn(head).find(({ id }) => own.refnames.get(id) === branch)?.state;
  };
  return {
    ...server,
    ...model.controls,
    defaultReviewers: own.defaultReviewers,
    gateShownOn,
    config: { kind: 'bitbucket', url: server.url, token: TOKEN },
  };
}
