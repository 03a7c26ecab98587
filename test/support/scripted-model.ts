import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** What every reply claims to have used. `input` includes `cached`. */
export const REPLY_TOKENS = { input: 1200, cached: 200, output: 50 };

/**
 * A model for the real coding CLIs, speaking the Anthropic, OpenAI Responses and Gemini protocols until the test ends.
 *
 * `script` gets `{ prompt, turn, results, tools, model, headers, body }`: the user's text, how many replies this
 * conversation has had, the output of its tool calls so far, and the names of the tools on offer. It returns one of
 *
 * - `{ text }`, or `{ answer }` for JSON, which goes through the CLI's structured output where that is on offer
 * - `{ write: path, content }`, `{ read: path }` or `{ shell: line }`, as the CLI's own tool, on offer or not
 * - `{ tool, input }` for any other tool
 * - `{ status, message? }` for an HTTP error, or `{ hang: true }`
 *
 * or a list of those, one for each turn, the last repeating. Such a list may also stand for the whole script.
 */
export async function startScriptedModel(script, whenFinished = onTestFinished) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const protocol = PROTOCOLS.find(({ route }) => route.test(incoming.url));
    const body = incoming.method === 'POST' && protocol && (await json(incoming).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    const request = {
      model: body.model ?? incoming.url,
      headers: incoming.headers,
      body,
      ...protocol.read(body),
    };
    requests.push(request);
    const replies = [typeof script === 'function' ? await script(request) : script].flat();
    const reply = replies[request.turn] ?? replies.at(-1);
    if (reply.hang) return undefined;
    if (reply.status) return refuse(response, reply);

    const call = reply.tool ? [reply.tool, reply.input] : protocol.call(reply, request.tools);
    const text = reply.text ?? JSON.stringify(reply.answer);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of protocol.events({ id: requests.length, model: body.model, call, text })) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    return response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  whenFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

function refuse(response, { status, message = `Scripted error ${status}`, retryAfterMs = 10 }) {
  const type = { 401: 'authentication_error', 429: 'rate_limit_error' }[status] ?? 'api_error';
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': retryAfterMs });
  response.end(JSON.stringify({ type: 'error', error: { type, code: status, message } }));
}

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
const { input, cached, output } = REPLY_TOKENS;

const anthropic = {
  route: /\/messages(\?|$)/,
  read({ messages, tools = [] }) {
    const fromUser = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
    return {
      prompt: fromUser.map(textOf).join('\n'),
      turn: messages.filter(({ role }) => role === 'assistant').length,
      results: fromUser.flat().flatMap((part) => (part.type === 'tool_result' ? [textOf(part.content)] : [])),
      tools: tools.map(({ name }) => name),
    };
  },
  call({ write, content, read, shell, answer }, tools) {
    // Claude Code and opencode share the protocol, and name their tools differently.
    const claude = tools.includes('Read');
    const path = claude ? 'file_path' : 'filePath';
    if (write) return [claude ? 'Write' : 'write', { [path]: write, content }];
    if (read) return [claude ? 'Read' : 'read', { [path]: read }];
    if (shell) return [claude ? 'Bash' : 'bash', { command: shell, description: 'Run a command' }];
    return answer && tools.includes('StructuredOutput') ? ['StructuredOutput', answer] : undefined;
  },
  events({ id, model, call, text }) {
    const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
    const [block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call[0], input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    return [
      {
        type: 'message_start',
        message: { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: call ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: output },
      },
      { type: 'message_stop' },
    ];
  },
};

const toolNames = (tools = []) =>
  tools.flatMap((tool) => (tool.tools ? toolNames(tool.tools) : (tool.name ?? tool.type)));

const openai = {
  route: /\/responses$/,
  read: ({ input: items, tools }) => ({
    prompt: items.flatMap((item) => (item.role === 'user' ? [textOf(item.content)] : [])).join('\n'),
    turn: items.filter((item) => item.type?.endsWith('_call') || item.role === 'assistant').length,
    results: items.flatMap((item) => (item.type?.endsWith('_call_output') ? [textOf(item.output)] : [])),
    tools: toolNames([...(tools ?? []), ...items.flatMap((item) => item.tools ?? [])]),
  }),
  call({ write, content, read, shell }, tools) {
    // Newer models reach the tools through a script.
    const through = (name, args) =>
      tools.includes('exec') ? ['exec', `text(await tools.${name}(${JSON.stringify(args)}));`] : [name, args];
    if (write) {
      const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
      return through('apply_patch', `*** Begin Patch\n*** Add File: ${write}\n${lines}\n*** End Patch\n`);
    }
    return (shell ?? read) && through('exec_command', { cmd: shell ?? `cat '${read}'` });
  },
  events({ id, call, text }) {
    const [name, args] = call ?? [];
    const tool =
      typeof args === 'string'
        ? { type: 'custom_tool_call', input: args }
        : { type: 'function_call', arguments: JSON.stringify(args) };
    const item = call
      ? { ...tool, name, call_id: `call_${id}` }
      : { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text }] };
    const usage = {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached },
      output_tokens: output,
      total_tokens: input + output,
    };
    return [
      { type: 'response.created', response: { id: `resp_${id}` } },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response: { id: `resp_${id}`, usage } },
    ];
  },
};

const gemini = {
  route: /:streamGenerateContent/,
  read({ contents, tools = [] }) {
    const parts = contents.flatMap((content) => (content.role === 'user' ? content.parts : []));
    return {
      prompt: textOf(parts),
      turn: contents.filter(({ role }) => role === 'model').length,
      results: parts.flatMap((part) =>
        part.functionResponse ? [JSON.stringify(part.functionResponse.response)] : [],
      ),
      tools: toolNames(tools.flatMap((tool) => tool.functionDeclarations ?? [])),
    };
  },
  call({ write, content, read, shell }) {
    if (write) return ['write_file', { file_path: write, content }];
    if (read) return ['read_file', { file_path: read }];
    return shell && ['run_shell_command', { command: shell }];
  },
  events: ({ call, text }) => [
    {
      candidates: [
        {
          content: {
            role: 'model',
            parts: [call ? { functionCall: { name: call[0], args: call[1] } } : { text }],
          },
          finishReason: 'STOP',
        },
      ],
      usageMetadata: {
        promptTokenCount: input,
        cachedContentTokenCount: cached,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    },
  ],
};

const PROTOCOLS = [anthropic, openai, gemini];
