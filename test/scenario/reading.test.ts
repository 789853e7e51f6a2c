import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { loadScenario } from '../../src/scenario/load.js';
import { scenarioFile } from './support.js';

const CLEAN = `pace: manual
lenient: true
faults:
  - match: { action: run.services.create, resource: '*/café' }
    effect: { type: error, httpStatus: 503 }
    times: 2
  - effect: { type: delay, ms: 1500 }
timeline:
  - at: 300
    load: { resource: web, cpu: 4.5 }
`;
const UNDERSTOOD = {
  pace: 'manual',
  lenient: true,
  faults: [
    {
      match: { action: 'run.services.create', resource: '*/café' },
      effect: { type: 'error', httpStatus: 503 },
      times: 2,
    },
    { effect: { type: 'delay', ms: 1500 } },
  ],
  timeline: [{ at: 300, load: { resource: 'web', cpu: 4.5 } }],
};

const read = async (content: string | Buffer) => (await loadScenario(scenarioFile(content))).scenario;
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const json = JSON.stringify(UNDERSTOOD, null, '\t');

test.for<[string, string | Buffer]>([
  ['clean YAML', CLEAN],
  ['a byte order mark', `\uFEFF${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['UTF-16 from PowerShell', utf16(CLEAN.replaceAll('\n', '\r\n'))],
  ['big-endian UTF-16', utf16(CLEAN).swap16()],
  ['comments and a document marker', `# Outage drill\n---\n${CLEAN.replace('times: 2', 'times: 2 # twice')}`],
  ['numbers in quotes', CLEAN.replace(/(503|4\.5|300|1500)/g, '"$1"').replace('times: 2', "times: '2'")],
  ['5m and 1.5s', CLEAN.replace('300', '5m').replace('1500', '1.5s')],
  ['300s and 1500ms', CLEAN.replace('300', '300s').replace('1500', '1500ms')],
  ['4 min 60 s', CLEAN.replace('300', '4 min 60 s')],
  ['yes for true', CLEAN.replace('true', 'yes')],
  ['a list with nothing in it', `${CLEAN}resources:\n#  - name: x\n`],
  ['JSON with tabs', json],
  [
    'JSON with comments and a last comma',
    `// drill\n${json.replace('"times": 2', '"times": 2, /* twice */')}`,
  ],
])('reads %s', async ([, content]) => {
  expect(await read(content)).toEqual(UNDERSTOOD);
});

test('a file of comments is an empty scenario', async () => {
  expect(await read('# nothing yet\n')).toEqual({});
});

describe('a mistake is reported with its place', () => {
  const SERVICE = 'resources:\n  - name: projects/p/locations/us-central1/services/web\n';

  test.for<[string, string | Buffer, string]>([
    [
      'a key',
      CLEAN.replace('faults', 'fualts'),
      's.yaml:3:1: fualts: unknown key "fualts". Did you mean "faults"?',
    ],
    [
      'a key of an effect',
      CLEAN.replace('httpStatus', 'http_status'),
      ':5:28: faults[0].effect.http_status: unknown key "http_status". Did you mean "httpStatus"?',
    ],
    [
      'a type',
      CLEAN.replace('delay', 'dealy'),
      ':7:15: faults[1].effect.type: unknown type "dealy". Did you mean "delay"?',
    ],
    [
      'a value',
      CLEAN.replace('manual', 'manuel'),
      ':1:1: pace: unknown value "manuel". Did you mean "manual"?',
    ],
    [
      'an action',
      CLEAN.replace('services.create', 'service.create'),
      ':4:14: faults[0].match.action: No emulated action matches "run.service.create". The nearest are: run.services.create',
    ],
    [
      'a duration',
      CLEAN.replace('300', '5 moons'),
      ':9:5: timeline[0].at: expected a duration such as 90s, 5m or 1h30m, not "5 moons".',
    ],
    ['a decimal comma', CLEAN.replace('4.5', '"4,5"'), 'timeline[0].load.cpu: expected a number, not "4,5".'],
    [
      'infinity',
      CLEAN.replace('times: 2', 'times: .inf'),
      ':6:5: faults[0].times: expected a number, not "Infinity".',
    ],
    [
      'a number in quotes that is out of range',
      CLEAN.replace('503', '"200"'),
      'faults[0].effect.httpStatus: Too small',
    ],
    [
      'a missing setting',
      CLEAN.replace(', httpStatus: 503', ''),
      ':5:5: faults[0].effect.httpStatus: is missing.',
    ],
    [
      'an empty match',
      'faults:\n  - match:\n    effect: { type: hang }',
      ':2:5: faults[0].match: expected keys and values, not an empty value.',
    ],
    ['a key that is like no other', 'tables: []\n', 'unknown key "tables". Valid here: '],
    ['a step with no change', 'timeline:\n  - at: 1m\n', ':2:5: timeline[0]: needs exactly one of'],
    [
      'a key of a capacity',
      'timeline:\n  - { at: 0, capacity: { zone: a, instance: 0 } }',
      'Did you mean "instances"?',
    ],
    [
      'a zone',
      'timeline:\n  - { at: 0, capacity: { zone: moon-1a, instances: 0 } }',
      ':2:14: timeline[0].capacity: There is no zone "moon-1a".',
    ],
    [
      'a pattern without quotes',
      'faults:\n  - match:\n      resource: */web\n',
      ':3:17: YAML reads */web as an alias. Put a pattern in quotes: "*/web".',
    ],
    ['a key given twice', `${CLEAN}pace: instant\n`, ':11:1: Map keys must be unique'],
    ['an empty file', '', 's.yaml:1:1: The file is empty.'],
    ['a code fence', `\`\`\`yaml\n${CLEAN}\`\`\``, ':1:1: This line is a Markdown code fence.'],
    ['a no-break space', CLEAN.replace('times: ', 'times:\u00A0'), ':6:1: This line has a no-break space'],
    ['tabs', 'faults:\n\t- effect: {}\n', ':2:1: Tabs are not allowed as indentation'],
    ['two documents', `${CLEAN}---\npace: instant\n`, ':11:1: A scenario is one YAML document'],
    ['a node that holds itself', 'faults: &a [*a]\n', 's.yaml: Converting circular structure'],
    ['a list at the top', '- effect: {}\n', ':1:1: expected keys and values, not ['],
    ['a prototype', '{"__proto__": {"pace": "manual"}}', 'unknown key "__proto__"'],
    ['Latin-1', Buffer.from(CLEAN, 'latin1'), 's.yaml: it is not UTF-8 text'],
    [
      'a collection',
      SERVICE.replace('services', 'service'),
      'The nearest forms of a name are: projects/*/locations/*/services/*',
    ],
    [
      'a body',
      `${SERVICE}    body: { templat: {} }\n`,
      ':2:5: resources[0]: the API refuses it: Invalid JSON payload received. Unknown name "templat"',
    ],
    ["a resource's action", 'resources:\n  - action: run.jobs.rum\n', 'The nearest are: run.jobs.run'],
    [
      'a missing name',
      'resources:\n  - action: run.jobs.run\n',
      'run.jobs.run needs a "name" that fits its path',
    ],
  ])('%s', async ([, content, message]) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('a preset that does not exist', async () => {
    await expect(loadScenario('flakey-api')).rejects.toThrow('Did you mean "flaky-api"?');
  });
});

test('the published JSON Schema takes a scenario with durations, and refuses an unknown key', () => {
  const schema = z.fromJSONSchema(JSON.parse(readFileSync('assets/scenario.schema.json', 'utf8')));
  const timeline = [{ at: '1h30m', capacity: { zone: 'us-central1-a', instances: null } }];
  expect(schema.safeParse({ ...UNDERSTOOD, timeline }).error).toBeUndefined();
  expect(schema.safeParse({ ...UNDERSTOOD, fualts: [] }).success).toBe(false);
});
