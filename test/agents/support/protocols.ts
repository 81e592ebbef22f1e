/* The four wire formats that agents speak to a model, as far as a scripted reply needs them. */

/** What a request holds, oldest first: something that the user said, or the result of a tool. */
export type Entry = { said: string } | { result: string };
/** A text that `streams` comes a word at a time, at the pace of a real model. */
export type Reply = { text: string; streams?: boolean } | { tool: string; input: object; namespace?: string };

export interface Protocol {
  path: RegExp;
  entries(body): Entry[];
  tools(body): string[];
  /** The data of each server-sent event. */
  events(reply: Reply, id: string): (object | string)[];
  /** For a request that does not stream. */
  whole(text: string, id: string): object;
}

const partsOf = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));
const said = (content): Entry[] => partsOf(content).flatMap(({ text }) => (text ? [{ said: text }] : []));
const result = (value): Entry[] => [{ result: typeof value === 'string' ? value : JSON.stringify(value) }];

const piecesOf = ({ text, streams }: { text: string; streams?: boolean }) =>
  streams ? text.split(/(?<=\S)(?=\s)/) : [text];

const message = (id: string, content: object[]) => ({
  ...{ id: `msg_${id}`, type: 'message', role: 'assistant', model: 'mock', content },
  usage: { input_tokens: 100, output_tokens: 10 },
});

const anthropic: Protocol = {
  path: /\/v1\/messages$/,
  entries: ({ messages }) =>
    messages
      .filter(({ role }) => role === 'user')
      .flatMap(({ content }) => partsOf(content))
      .flatMap((part) => (part.type === 'tool_result' ? result(part.content) : said([part]))),
  tools: ({ tools = [] }) => tools.map(({ name }) => name),
  events(reply, id) {
    const [content_block, ...deltas] =
      'text' in reply
        ? [{ type: 'text', text: '' }, ...piecesOf(reply).map((text) => ({ type: 'text_delta', text }))]
        : [
            { type: 'tool_use', id: `toolu_${id}`, name: reply.tool, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(reply.input) },
          ];
    const stop_reason = 'text' in reply ? 'end_turn' : 'tool_use';
    return [
      { type: 'message_start', message: message(id, []) },
      { type: 'content_block_start', index: 0, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index: 0, delta })),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 10 } },
      { type: 'message_stop' },
    ];
  },
  whole: (text, id) => ({ ...message(id, [{ type: 'text', text }]), stop_reason: 'end_turn' }),
};

const responseItem = (reply: Reply, id: string) =>
  'text' in reply
    ? { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
    : {
        ...{ type: 'function_call', id: `fc_${id}`, call_id: `call_${id}` },
        ...{ name: reply.tool, namespace: reply.namespace, arguments: JSON.stringify(reply.input) },
      };

const responses: Protocol = {
  path: /\/v1\/responses$/,
  entries: ({ input }) =>
    input.flatMap((item) => (item.role === 'user' ? said(item.content) : 'output' in item ? result(item.output) : [])),
  tools: ({ tools = [] }) => tools.flatMap((tool) => tool.tools ?? tool).map(({ name, type }) => name ?? type),
  events: (reply, id) => [
    { type: 'response.created', response: { id } },
    ...('text' in reply && reply.streams
      ? [
          { type: 'response.output_item.added', output_index: 0, item: responseItem({ text: '' }, id) },
          ...piecesOf(reply).map((delta) => ({ type: 'response.output_text.delta', item_id: `msg_${id}`, delta })),
        ]
      : []),
    { type: 'response.output_item.done', output_index: 0, item: responseItem(reply, id) },
    {
      type: 'response.completed',
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    },
  ],
  whole: (text, id) => ({ id, output: [responseItem({ text }, id)] }),
};

const candidate = (reply: Reply, isLast = true) => ({
  candidates: [
    {
      content: {
        role: 'model',
        parts: ['text' in reply ? { text: reply.text } : { functionCall: { name: reply.tool, args: reply.input } }],
      },
      finishReason: isLast ? 'STOP' : undefined,
    },
  ],
  usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 },
});

const gemini: Protocol = {
  path: /:(streamG|g)enerateContent$/,
  entries: ({ contents }) =>
    contents
      .filter(({ role }) => role === 'user')
      .flatMap(({ parts }) => parts)
      .flatMap((part) => (part.functionResponse ? result(part.functionResponse.response) : said([part]))),
  tools: ({ tools = [] }) => tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
  events: (reply) =>
    'text' in reply
      ? piecesOf(reply).map((text, at, all) => candidate({ text }, at === all.length - 1))
      : [candidate(reply)],
  whole: (text) => candidate({ text }),
};

const completion = (id: string, choice: object) => ({
  ...{ id, object: 'chat.completion.chunk', created: 1, model: 'mock', choices: [{ index: 0, ...choice }] },
  usage: { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 },
});

const chat: Protocol = {
  path: /\/chat\/completions$/,
  entries: ({ messages }) =>
    messages.flatMap(({ role, content }) => (role === 'user' ? said(content) : role === 'tool' ? result(content) : [])),
  tools: ({ tools = [] }) => tools.map((tool) => tool.function?.name),
  events(reply, id) {
    const call = 'tool' in reply && { name: reply.tool, arguments: JSON.stringify(reply.input) };
    const deltas =
      'text' in reply
        ? piecesOf(reply).map((content) => ({ content }))
        : [{ tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] }];
    return [
      ...deltas.map((delta) => completion(id, { delta: { role: 'assistant', ...delta }, finish_reason: null })),
      completion(id, { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }),
      '[DONE]',
    ];
  },
  whole: (content, id) => ({
    ...completion(id, { message: { role: 'assistant', content }, finish_reason: 'stop' }),
    object: 'chat.completion',
  }),
};

export const PROTOCOLS = [anthropic, responses, gemini, chat];
