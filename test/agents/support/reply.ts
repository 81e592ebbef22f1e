/* A model's reply as people copy it. At 100 columns every agent has to wrap its prose, and one line of its code. */

export const PARAGRAPH =
  'The retry loop gives up too early, because it counts the first attempt as a retry and never waits between two of them. ' +
  'A slow server therefore sees three requests within a millisecond, refuses them all, and the upload is reported as ' +
  'lost although nothing was wrong with it. Waiting twice as long each time fixes both faults.';

export const LIST = [
  '- Each failure doubles the delay, which starts at a tenth of a second and never grows beyond half a minute in all.',
  '- The last error reaches the caller.',
].join('\n');

export const CODE = [
  'def upload(client, path, attempts=5):',
  '    delay = 0.1',
  '    # A line that nearly fills its row must stay apart from the line below it, however well they fit.',
  '    for attempt in range(attempts):',
  '        try:',
  '            return client.put(path, timeout=30, headers={"Content-Type": "application/octet-stream"}, verify=True)',
  '        except TimeoutError:',
  '            time.sleep(delay)',
  '',
  '    raise UploadError(path)',
].join('\n');

export const LAST_WORDS = 'Nothing else had to change.';

const OPENING = [
  '## What I found',
  'I read `src/upload.py` and its tests, and ran them against a server that answers slowly. **Two of them fail** once ' +
    'an answer takes longer than a second, and they fail in the same place each time, so this is no race between threads.',
  'The log of the last release shows the same thing: every lost upload has three requests with one timestamp, and none ' +
    'after them. Large files are hit most often, since the server checks their size before it answers. Small ones get ' +
    'through because their *first* attempt succeeds, which is why the tests never noticed. 日本語のファイル名 makes no difference.',
];

export const REPLY = [...OPENING, PARAGRAPH, LIST, `\`\`\`python\n${CODE}\n\`\`\``, LAST_WORDS].join('\n\n');
