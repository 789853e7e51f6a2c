import { sumOf } from '../../util/lists.js';
import { detailsOf, isNewFinding, titleOf, type ReportedTrial } from './report.js';

/** Characters that XML 1.0 cannot hold at all, even as references. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

const escaped = (text: string): string =>
  text.replace(NOT_XML, '\uFFFD').replace(/[<>&"]/g, (char) => `&#${char.charCodeAt(0)};`);

const isSkipped = ({ verdict, accepted }: ReportedTrial): boolean => accepted || verdict === 'not-reached';

/** A new finding is a failure. One that is accepted, and a fault that never fired, are skipped: neither is a pass. */
export function junitXml(trials: readonly ReportedTrial[]): string {
  const counts = `tests="${trials.length}" failures="${trials.filter(isNewFinding).length}" errors="0" skipped="${trials.filter(isSkipped).length}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<testsuites>',
    `  <testsuite name="dryfleet explore" ${counts}>`,
    ...trials.map((trial) => `    ${testCase(trial)}`),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}

function testCase(trial: ReportedTrial): string {
  const { action, verdict, accepted, runs } = trial;
  const time = sumOf(runs, ({ seconds }) => seconds).toFixed(3);
  const result = isNewFinding(trial)
    ? `<failure type="${verdict}" message="${verdict}">${escaped(detailsOf(trial))}</failure>`
    : isSkipped(trial)
      ? `<skipped message="${verdict}${accepted ? ', accepted by the baseline' : ''}"/>`
      : '';
  return `<testcase classname="${escaped(action)}" name="${escaped(titleOf(trial))}" time="${time}">${result}</testcase>`;
}
