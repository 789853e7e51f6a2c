import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ActiveFault } from '../../contract/faults.js';
import { messageOf } from '../../util/text.js';
import { FaultForm } from '../controls/fault-form.js';
import { plural, settingsText } from '../data/format.js';
import { linkTo } from '../data/place.js';
import { useChange, useStatus } from '../data/sandbox.js';
import { Badge } from '../parts/badge.js';
import { Card, Empty, Heading } from '../parts/layout.js';
import { Table } from '../parts/table.js';

export function Faults(): VNode {
  const { faults } = useStatus();
  const change = useChange();
  const [problem, setProblem] = useState<string>();
  const remove = (path: string): void => {
    setProblem(undefined);
    change(`DELETE ${path}`).catch((error: unknown) => setProblem(messageOf(error)));
  };
  return (
    <>
      <Heading title="Faults">
        Each call is tried against the rules in order, and the first that fires wins.
      </Heading>
      {problem && (
        <p class="callout failed" role="alert">
          {problem}
        </p>
      )}
      <Card
        title="Rules"
        aside={faults.length > 1 && <button onClick={() => remove('/faults')}>Remove all</button>}
      >
        {faults.length === 0 ? (
          <Empty>There are no rules, so nothing is injected.</Empty>
        ) : (
          <Table columns={['Rule', 'Effect', 'Matches', 'When', 'Fired', 'Change']}>
            {faults.map((rule) => row(rule, () => remove(`/faults/${rule.id}`)))}
          </Table>
        )}
      </Card>
      <Card title="Add a rule">
        <FaultForm />
      </Card>
    </>
  );
}

function row(rule: ActiveFault, remove: () => void): VNode {
  const { id, match: { action = '*', resource, target } = {}, effect, fired } = rule;
  const { type, ...settings } = effect;
  return (
    <tr key={id}>
      <td class="tight">{id}</td>
      <td class="prose">
        <Badge tone="injected">{type}</Badge> <code class="faint">{settingsText(settings)}</code>
      </td>
      <td class="prose mono">
        {action}{' '}
        <span class="faint">{[resource, target && `polls of ${target}`].filter(Boolean).join(', ')}</span>
      </td>
      <td class="faint">{when(rule)}</td>
      <td class="tight">
        {fired === 0 ? (
          <span class="faint">never</span>
        ) : (
          <a href={linkTo({ view: 'requests', search: id })}>{plural(fired, 'time')}</a>
        )}
      </td>
      <td class="tight">
        <button aria-label={`Remove ${id}`} onClick={remove}>
          Remove
        </button>
      </td>
    </tr>
  );
}

function when({ skip, times, probability }: ActiveFault): string {
  const parts = [
    skip && `after ${plural(skip, 'call')}`,
    times && `at most ${plural(times, 'time')}`,
    probability !== undefined && `with probability ${probability}`,
  ];
  return parts.filter(Boolean).join(', ') || 'always';
}
