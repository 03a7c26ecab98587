import { createModel, timeOf, TOKEN, UNKNOWN, US, type Model, type SeenPull } from './model.ts';
import { created, ok, pageOf, route, serve, type FakeRequest, type Routes } from './server.ts';

const refuse = (status: number, message: unknown) => ({ status, body: { message } });
const NOT_FOUND = refuse(404, '404 Not found');
const STATES = { pending: 'running', passed: 'success', failed: 'failed', skipped: 'skipped' };
const VERDICT_NOTES = { changes: 'requested changes', approved: 'approved this merge request' };

function paged(request: FakeRequest, all: unknown[]) {
  const { items, headers } = pageOf(request, all, 'per_page', 20, 100);
  return { status: 200, headers, body: items };
}

function userNamed(users: string[], username: string) {
  if (!users.includes(username)) users.push(username);
  return { id: users.indexOf(username) + 1, username };
}

function projectRoutes(
  model: Model,
  origin: string,
  name: string,
  users: string[],
  { merged, pipelineIds },
): Routes {
  const { controls, look } = model;
  const user = (username: string) => userNamed(users, username);
  const mergeRequest = (pull: SeenPull) => ({
    id: pull.number + 5000,
    iid: pull.number,
    web_url: `${origin}/${name}/-/merge_requests/${pull.number}`,
    state: pull.state === 'open' ? 'opened' : pull.state,
    title: pull.title,
    description: pull.body || null,
    sha: pull.head,
    source_branch: pull.branch,
    target_branch: pull.base,
    source_project_id: pull.fork ? 2 : 1,
    target_project_id: 1,
    updated_at: model.updatedAt(pull),
    reviewers: pull.reviewers.map(user),
    diff_refs: { base_sha: pull.head, start_sha: pull.head, head_sha: pull.head },
  });
  const note = (id: number, by: string, body: string, more = {}) => ({
    id,
    author: user(by),
    body,
    created_at: timeOf(id),
    system: false,
    ...more,
  });
  const alone = (one) => ({ id: `d${one.id}`, individual_note: true, notes: [one] });
  const discussions = ({ number, reviews, comments, resolved }: SeenPull) =>
    [
      ...comments.map(({ id, by, text }) => alone(note(id, by, text))),
      ...reviews.flatMap(({ id, by, body, verdict }) => [
        ...(body ? [alone(note(id - 1, by, body))] : []),
        ...(verdict === 'commented' ? [] : [alone(note(id, by, VERDICT_NOTES[verdict], { system: true }))]),
      ]),
      ...model.threadsOn(number).map((thread) => ({
        id: `d${thread[0].id}`,
        individual_note: false,
        notes: thread.map(({ id, by, text, file, line }) =>
          note(id, by, text, {
            position: { new_path: file, new_line: line },
            resolved: resolved.includes(thread[0].id),
          }),
        ),
      })),
    ].toSorted((a, b) => a.notes[0].id - b.notes[0].id);

  const pipelinesOf = (number: number) =>
    merged
      .filter((one) => one.number === number)
      .toReversed()
      .map(({ id, sha }) => ({
        id,
        sha,
        ref: `refs/merge-requests/${number}/merge`,
        source: 'merge_request_event',
        status: 'running',
      }));

  const runQuickActions = (number: number, text = '') =>
    /^\/close\b/m.test(text) && controls.closePullRequest(number);

  return {
    'GET ': () => ok({ id: 1, permissions: { project_access: { access_level: 30 }, group_access: null } }),
    'GET /merge_requests': (request) => {
      const branch = request.query.get('source_branch');
      const pulls = model.pullsIn(name).filter((pull) => !branch || pull.branch === branch);
      return paged(request, pulls.map(mergeRequest));
    },
    'POST /merge_requests': ({
      body: { source_branch: branch, target_branch: base, title, description },
    }) => {
      if (!model.tip(name, branch)) return refuse(400, { source_branch: ['does not exist'] });
      const open = model.openFrom(name, branch);
      if (open)
        return refuse(409, [
          `Another open merge request already exists for this source branch: !${open.number}`,
        ]);
      const { number } = controls.open({
        repository: name,
        branch,
        base,
        title,
        body: description,
        isDraft: title.startsWith('Draft:'),
      });
      runQuickActions(number, description);
      return created({ ...mergeRequest(look(number)), sha: null });
    },
    'GET /merge_requests/:iid': (_, { iid }) =>
      ok({ ...mergeRequest(look(+iid)), head_pipeline: pipelinesOf(+iid)[0] ?? null }),
    'GET /merge_requests/:iid/pipelines': (request, { iid }) => paged(request, pipelinesOf(+iid)),
    'GET /repository/commits/:sha': (_, { sha }) => {
      const pipeline = merged.find((one) => one.sha === sha);
      return pipeline ? ok({ id: sha, parent_ids: ['0'.repeat(40), pipeline.head] }) : NOT_FOUND;
    },
    'PUT /merge_requests/:iid': (
      { body: { title, description, add_labels = '', reviewer_ids } },
      { iid },
    ) => {
      model.add(+iid, 'labels', add_labels.split(',').filter(Boolean));
      if (reviewer_ids) controls.pullRequests[+iid - 1].reviewers = reviewer_ids.map((id) => users[id - 1]);
      runQuickActions(+iid, description);
      return ok(mergeRequest(model.edit(+iid, { title, body: description })));
    },
    'GET /merge_requests/:iid/reviewers': (request, { iid }) =>
      paged(
        request,
        model.verdictsOn(+iid).map(({ by, verdict }) => ({
          user: user(by),
          state: verdict === 'changes' ? 'requested_changes' : 'approved',
        })),
      ),
    'GET /merge_requests/:iid/discussions': (request, { iid }) => paged(request, discussions(look(+iid))),
    'POST /merge_requests/:iid/discussions': ({ body: { body: text, position } }, { iid }) => {
      const isWhole = ['base_sha', 'start_sha', 'head_sha', 'old_path'].every((key) => position[key]);
      const review =
        isWhole && model.commentOnLine(+iid, { file: position.new_path, line: position.new_line, text });
      return review
        ? created({ id: `d${review.comments[0].id}` })
        : refuse(400, 'line_code must be a valid line code');
    },
    'POST /merge_requests/:iid/discussions/:id/notes': ({ body: { body } }, { iid, id }) => {
      runQuickActions(+iid, body);
      return model.reply(+iid, +id.slice(1), body) ? created({}) : NOT_FOUND;
    },
    'POST /merge_requests/:iid/notes': ({ body: { body } }, { iid }) => {
      runQuickActions(+iid, body);
      return created(note(model.comment(+iid, body).id, 'lanekeeper', body));
    },
    'GET /members/all/:id': (_, { id }) => ok({ access_level: model.writers.has(users[+id - 1]) ? 30 : 20 }),
    'GET /repository/branches/:branch': (_, { branch }) => ok({ commit: { id: model.tip(name, branch) } }),
    'GET /repository/commits/:sha/statuses': (request, { sha }) =>
      paged(request, [
        ...model.checksOn(sha).map((job) => ({
          id: job.id,
          name: job.name,
          status: STATES[job.state],
          pipeline_id: merged.find((one) => one.sha === sha)?.id,
        })),
        ...model.statusesOn(sha).map(({ id, context, state, description }) => ({
          id,
          name: context,
          pipeline_id: pipelineIds.get(id),
          status: state === 'failure' || state === 'error' ? 'failed' : state,
          description,
        })),
      ]),
    'POST /statuses/:sha': ({ body: { name: context, state, description, pipeline_id } }, { sha }) => {
      if (pipeline_id !== undefined && !merged.some((one) => one.id === pipeline_id && one.sha === sha))
        return refuse(404, '404 Pipeline for pipeline_id, sha and ref Not Found');
      if (!['pending', 'running', 'success', 'failed', 'canceled'].includes(state))
        return refuse(400, 'state is invalid');
      const was = model.statusesOn(sha).find((status) => status.context === context)?.state;
      if (was === 'pending' && state === 'pending')
        return refuse(400, 'Cannot transition status via :enqueue from :pending');
      const { id } = controls.setStatus(sha, context, state, description);
      pipelineIds.set(id, pipeline_id);
      return created({ id });
    },
    'GET /jobs/:id/trace': (_, { id }) =>
      model.check(+id) ? ok(`\u001B[0K${model.check(+id)?.log}`) : NOT_FOUND,
  };
}

/** GitLab's REST API v4 as its documentation describes it. It obeys one quick action, `/close`. */
export async function startFakeGitLab({ repositories }: { repositories: Record<string, string> }) {
  const model = createModel(repositories);
  const users: string[] = [];
  const own = { merged: [], pipelineIds: new Map() };
  const server = await serve((request) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return refuse(401, '401 Unauthorized');
    if (request.path === '/api/v4/user') return ok(userNamed(users, US));
    const username = request.query.get('username') ?? '';
    if (request.path === '/api/v4/users') return ok(username === UNKNOWN ? [] : [userNamed(users, username)]);
    const [, id = '', rest = ''] = /^\/api\/v4\/projects\/([^/]+)(.*)$/.exec(request.path) ?? [];
    const name = decodeURIComponent(id);
    if (!model.has(name, /^\/merge_requests\/(\d+)/.exec(rest)?.[1])) return NOT_FOUND;
    return route(projectRoutes(model, request.origin, name, users, own), request, rest) ?? NOT_FOUND;
  });
  /** Starts a merged-results pipeline, and gives the commit that it runs on. */
  function runMergedResults(number: number) {
    const id = model.nextId();
    const sha = String(id).padStart(40, 'e');
    own.merged.push({ id, sha, number, head: model.look(number).head });
    return sha;
  }
  /** Only a status in the merge request's newest pipeline keeps it from being merged. */
  function gateShownOn(number: number) {
    const { id, sha } = own.merged.findLast((one) => one.number === number);
    return model.statusesOn(sha).find((status) => own.pipelineIds.get(status.id) === id)?.state;
  }
  return {
    ...server,
    ...model.controls,
    runMergedResults,
    gateShownOn,
    config: { kind: 'gitlab', url: server.url, token: TOKEN },
  };
}
